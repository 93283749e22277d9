#include <algorithm>
#include <climits>

#include "hone/program.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/output/inspection_text.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

constexpr int max_block = 1024;

constexpr const char* inspect_footer = R"(With no KERNEL, it lists the kernels in FILE.

Examples:
  hone inspect nbody.cu
  hone inspect nbody.cu nbody
  hone inspect nbody.cu nbody --arch 80,86,90 --block 128
  hone inspect wave.cu 'wave<float, 4>' -I include -D RADIUS=4 --flags -ftz=false --json)";

std::string parse_arch(const std::string& word) {
  const std::string number = word.substr(word.starts_with("sm_") ? 3 : 0);
  const std::size_t digits = std::min(number.find_first_not_of("0123456789"), number.size());
  const std::string suffix = number.substr(digits);
  if (digits < 2 || digits > 3 || !(suffix.empty() || suffix == "a" || suffix == "f")) {
    throw UsageError("--arch takes names such as sm_90 or 90, not '" + word + "'");
  }
  return "sm_" + number;
}

InspectOptions inspect_options(const Given& given) {
  InspectOptions options;
  for (const std::string& list : given.all("--arch")) {
    for (const std::string& word : split(list, ',')) {
      const std::string arch = parse_arch(word);
      if (std::ranges::count(options.archs, arch) == 0) {
        options.archs.push_back(arch);
      }
    }
  }
  if (given.has("--block")) {
    options.block = parse_dim("--block", given.one("--block")).count();
    if (options.block > max_block) {
      throw UsageError("--block takes at most " + counted(max_block, "thread") + ", not " +
                       given.one("--block"));
    }
  }
  if (given.has("--shared-bytes")) {
    options.shared_bytes = parse_count("--shared-bytes", given.one("--shared-bytes"), 0, INT_MAX);
  }
  return options;
}

Result inspect(const Given& given) {
  const InspectOptions options = inspect_options(given);
  ProgressBar bar("compiling");
  const Service service = open_service(default_settings(), bar);
  const Program program = Program::from_file(given.one("FILE"), program_options(given, service));
  if (!given.has("KERNEL")) {
    const std::vector<std::string> kernels = program.kernels();
    const std::string text =
        kernels.empty() ? given.one("FILE") + " has no kernels" : join(kernels, "\n");
    return {given.json() ? kernels_json(given.one("FILE"), kernels) : text + "\n"};
  }
  const Inspection inspection = program.inspect(given.one("KERNEL"), options);
  return {given.json() ? inspection_json(inspection, options)
                       : inspection_text(inspection, options)};
}

}  // namespace

Command inspect_command() {
  Command command{
      "inspect", "Show each variant's registers, spills and occupancy; needs no GPU",
      inspect_footer,
      with_source_options({
          {"--arch", "ARCH[,...]", "Such as sm_80 or 80 (default: this GPU's, else sm_90)",
           Option::Count::repeated},
          {"--block", "X[,Y,Z]", "Threads a block, for occupancy (default: the baseline's)"},
          {"--shared-bytes", "N", "Dynamic shared memory for each block"},
      }),
      inspect};
  std::ranges::find(command.options, "KERNEL", &Option::name)->count = Option::Count::optional;
  return command;
}

}  // namespace hone::cli
