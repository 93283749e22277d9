#include "tools/cli/setup.hpp"

#include <unistd.h>

#include <utility>

#include "hone/error.hpp"
#include "support/io/output_file.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {

Settings default_settings() {
  Settings settings;
  settings.log = LogLevel::warning;
  return settings;
}

Service open_service(Settings settings) {
  try {
    return Service(std::move(settings));
  } catch (const SettingError& error) {
    throw Error(error.what());
  }
}

Service open_service(Settings settings, ProgressBar& bar) {
  settings.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  return open_service(std::move(settings));
}

std::vector<Option> with_source_options(const std::vector<Option>& more) {
  using enum Option::Count;
  std::vector<Option> options{
      {"FILE", "", "CUDA source", required},
      {"KERNEL", "", "Its C++ name, such as wave or 'ns::wave<float, 4>'", required},
      {"-I", "DIR", "Look for headers here too", repeated},
      {"-D", "NAME[=VALUE]", "Define a macro", repeated},
      {"--link", "FILE", "Link this source's device code too, as nvcc -rdc=true does", repeated},
      {"--flags", "TEXT", "Pins and NVRTC options, such as '-ftz=false -maxrregcount=64'",
       repeated},
  };
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

Options program_options(const Given& given, const Service& service) {
  Options options;
  options.flags = join(given.all("--flags"), " ");
  options.include_dirs = given.all("-I");
  options.defines = given.all("-D");
  options.link_files = given.all("--link");
  options.service = service;
  return options;
}

bool takes_stdout(const Given& given, const std::string& path) {
  const bool is_stdout = descriptor_named(path) == STDOUT_FILENO;
  if (is_stdout && given.json()) {
    throw UsageError("--json and " + path + " both need stdout; give a file's name");
  }
  return is_stdout;
}

}  // namespace hone::cli
