#include "compile/invocation.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "compile/minimal.hpp"
#include "compile/precompiled.hpp"
#include "hone/error.hpp"
#include "model/architecture.hpp"
#include "source/host_code/host_macros.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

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
  // nvcc always has the type. With it, libcu++ has more to parse.
  const auto names_int128 = [](const SourceFile& file) { return contains(file.text, "int128"); };
  if (std::ranges::any_of(source.files, names_int128) &&
      std::ranges::none_of(recipe.options, [](const std::string& option) {
        return option.ends_with("-device-int128");
      })) {
    options.emplace_back("--device-int128");
  }
  for (const std::string& directory : include_dirs(nvrtc, source)) {
    options.push_back("-I" + directory);
  }
  std::ranges::remove_copy_if(recipe.options, std::back_inserter(options), is_nvcc_switch);
  return options;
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
  Unit unit = compose(source, recipe, extras);
  // After a syntax error NVRTC skips to the next semicolon. If it meets the name of a template
  // on the way, which it reads after the text, it can crash.
  unit.epilogue += contains(unit.kernel, "<") ? ";\n" : "";
  return call_precompiled(nvrtc, source, unit, all_options(nvrtc, source, recipe, target));
}

/// Moves the -D options that can be private out of the recipe, and returns them.
std::vector<std::string> take_private_defines(Recipe& recipe, const Source& source) {
  const auto taken = std::ranges::stable_partition(
      recipe.options, [&](const std::string& option) { return !can_be_private(option, source); });
  std::vector<std::string> defines(taken.begin(), taken.end());
  recipe.options.erase(taken.begin(), taken.end());
  return defines;
}

/// As with nvcc, a -D reaches the libraries, unless it breaks one.
Compiled invoke_with_defines(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                             const std::string& target, const Extras& extras) {
  // The last that broke one, so that the variants after the first do not try it again.
  thread_local std::string breaks_library;
  Recipe shielded = recipe;
  const auto defines = take_private_defines(shielded, source);
  const std::string key = Hasher().add(source.hash).add(defines).digest();
  if (key != breaks_library) {
    Compiled compiled = invoke_once(nvrtc, source, recipe, target, extras);
    if (compiled.ok || defines.empty() || !blames_library(compiled.log, source)) {
      return compiled;
    }
  }
  Compiled compiled = invoke_once(nvrtc, source, shielded, target, {extras.standard, defines});
  breaks_library = compiled.ok ? key : "";
  return compiled;
}

Compiled invoke_whole(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                      const std::string& target, const Extras& extras) {
  Compiled compiled = invoke_with_defines(nvrtc, source, recipe, target, extras);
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

}  // namespace

Compiled invoke_nvrtc(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                      const std::string& target) {
  const Extras extras{standard_headers(source, include_dirs(nvrtc, source))};
  // The last source that failed only with --minimal, so that its other variants do not try it.
  thread_local std::string needs_whole;
  if (source.hash == needs_whole || !may_be_minimal(nvrtc, source, recipe)) {
    return invoke_whole(nvrtc, source, recipe, target, extras);
  }
  Recipe minimal = recipe;
  minimal.options.emplace_back("--minimal");
  if (Compiled compiled = invoke_once(nvrtc, source, minimal, target, extras); compiled.ok) {
    return compiled;
  }
  Compiled compiled = invoke_whole(nvrtc, source, recipe, target, extras);
  if (compiled.ok) {
    needs_whole = source.hash;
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

std::string ptx_target(const Toolchain& toolchain, const std::string& arch) {
  const std::string target = choose_target(toolchain, arch);
  return "compute_" + target.substr(target.find('_') + 1);
}

bool is_relocatable(const std::vector<std::string>& options) {
  constexpr std::array<std::string_view, 4> spellings{"rdc=true", "relocatable-device-code=true",
                                                      "dc", "device-c"};
  return std::ranges::any_of(options, [&](std::string_view option) {
    return std::ranges::count(spellings, option.substr(option.starts_with("--") ? 2 : 1)) != 0;
  });
}

bool is_debug_option(const std::string& option) {
  return option == "-G" || option == "--device-debug" || option == "-device-debug";
}

}  // namespace hone
