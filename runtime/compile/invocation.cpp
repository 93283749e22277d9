#include "compile/invocation.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "compile/unit.hpp"
#include "hone/error.hpp"
#include "model/architecture.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

std::vector<std::string> include_dirs(const cuda::Nvrtc& nvrtc, const Source& source) {
  std::vector<std::string> directories = source.toolkit_dirs;
  directories.insert(directories.end(), nvrtc.toolchain.include_dirs.begin(),
                     nvrtc.toolchain.include_dirs.end());
  return directories;
}

std::vector<std::string> all_options(const cuda::Nvrtc& nvrtc, const Source& source,
                                     const Recipe& recipe, const std::string& target) {
  std::vector<std::string> options{"--gpu-architecture=" + target};
  if (nvrtc.release >= 1209) {
    options.emplace_back("--no-cache");  // its cache calls cuInit, and a hit has no ptxas log
  }
  for (const std::string& directory : include_dirs(nvrtc, source)) {
    options.push_back("-I" + directory);
  }
  options.insert(options.end(), recipe.options.begin(), recipe.options.end());
  return options;
}

std::string fetch(nvrtcProgram program, auto get_size, auto get) {
  std::size_t size = 0;
  std::string data(get_size(program, &size) == NVRTC_SUCCESS ? size : 0, '\0');
  if (!data.empty()) {
    get(program, data.data());
  }
  return data;
}

/// Machine code for these runs on no other GPU, and they run no other's.
bool is_tegra(int capability) {
  constexpr std::array tegras{53, 62, 72, 87, 101, 110};
  return std::ranges::find(tegras, capability) != tegras.end();
}

/// Whether an error lies in a header that is not the user's.
bool blames_library(const std::string& log, const Source& source) {
  return std::ranges::any_of(split(log, '\n'), [&](std::string_view line) {
    return (contains(line, "): error") || contains(line, "): catastrophic error")) &&
           !line.starts_with("__nv_name_map") &&
           std::ranges::none_of(source.files, [&](const SourceFile& file) {
             return line.starts_with(file.path + '(');
           });
  });
}

Compiled invoke_once(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                     const std::string& target, const Extras& extras) {
  const Unit unit = compose(source, recipe, extras);
  nvrtcProgram program = nullptr;
  nvrtcResult result = nvrtc.create(
      &program, unit.main.c_str(), "hone.cu", static_cast<int>(unit.header_names.size()),
      pointers_to(unit.header_texts).data(), pointers_to(unit.header_names).data());
  const std::unique_ptr<nvrtcProgram, decltype(nvrtc.destroy)> owner(&program, nvrtc.destroy);
  if (result == NVRTC_SUCCESS && !recipe.kernel.empty()) {
    result = nvrtc.add_name(program, unit.kernel.c_str());
  }
  if (result == NVRTC_SUCCESS) {
    const auto options = all_options(nvrtc, source, recipe, target);
    result = nvrtc.compile(program, static_cast<int>(options.size()), pointers_to(options).data());
  }

  Compiled compiled{result == NVRTC_SUCCESS, fetch(program, nvrtc.log_size, nvrtc.log)};
  std::erase(compiled.log, '\0');
  if (result == NVRTC_ERROR_INVALID_OPTION) {
    throw SettingError(cat("HONE_FLAGS or the flags in code hold an option that NVRTC ",
                           nvrtc.toolchain.version, " refuses: ", trim(compiled.log)));
  }
  if (!compiled.ok) {
    compiled.log = trim(compiled.log).empty() ? nvrtc.error_string(result) : compiled.log;
    return compiled;
  }
  const char* symbol = "";
  if (!recipe.kernel.empty()) {
    nvrtc.lowered_name(program, unit.kernel.c_str(), &symbol);
  }
  compiled.symbol = symbol;
  compiled.ptx = fetch(program, nvrtc.ptx_size, nvrtc.ptx);
  std::erase(compiled.ptx, '\0');
  compiled.cubin = fetch(program, nvrtc.cubin_size, nvrtc.cubin);
  return compiled;
}

}  // namespace

Compiled invoke_nvrtc(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                      const std::string& target) {
  Extras extras{standard_headers(source, include_dirs(nvrtc, source))};
  Compiled compiled = invoke_once(nvrtc, source, recipe, target, extras);
  // As with nvcc, a -D reaches the libraries, unless it breaks one.
  if (!compiled.ok && blames_library(compiled.log, source)) {
    Recipe shielded = recipe;
    shielded.options.clear();
    for (const std::string& option : recipe.options) {
      (can_be_private(option, source) ? extras.private_defines : shielded.options)
          .push_back(option);
    }
    if (!extras.private_defines.empty()) {
      compiled = invoke_once(nvrtc, source, shielded, target, extras);
    }
  }
  // A source written for NVRTC may declare standard names in its own way. Host code fails anyhow.
  const bool has_additions =
      !extras.standard.prologue.empty() || extras.standard.headers.contains("cuda/std/cstdint");
  if (!compiled.ok && has_additions && !contains(compiled.log, "JIT mode")) {
    if (Compiled bare = invoke_once(nvrtc, source, recipe, target, {}); bare.ok) {
      return bare;
    }
  }
  return compiled;
}

std::string choose_target(const Toolchain& toolchain, const std::string& arch) {
  const int wanted = parse_capability(arch);
  int nearest = 0;
  for (const int supported : toolchain.archs) {
    if (supported == wanted || (supported < wanted && !is_tegra(supported))) {
      nearest = std::max(nearest, supported);
    }
  }
  if (nearest == 0) {
    throw UnavailableError(cat("NVRTC ", toolchain.version, " (", toolchain.path,
                               ") cannot compile for ", arch, "; its oldest target is sm_",
                               std::ranges::min(toolchain.archs),
                               ". Set HONE_NVRTC to an older NVRTC: 12.x goes back to sm_50"));
  }
  if (nearest == wanted) {
    return contains(arch, "_") ? arch : cat("sm_", wanted);
  }
  return cat(nearest / 10 == wanted / 10 && !is_tegra(wanted) ? "sm_" : "compute_", nearest);
}

}  // namespace hone
