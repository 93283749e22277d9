#include "compile/nvcc.hpp"

#include <algorithm>
#include <set>

#include "hone/error.hpp"
#include "source/has_include.hpp"
#include "source/host_code/host_macros.hpp"
#include "source/own_headers.hpp"
#include "support/command.hpp"
#include "support/io/files.hpp"
#include "support/io/scratch.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

/// Deep enough that a header which a macro names as "../../a.h" still lies in the scratch.
constexpr const char* depths = "s/s/s/s/s/s/s/s";

/// nvcc has no call that gives a name's symbol, but the PTX of a pointer to the kernel shows it.
/// Errors in the name are said to be where NVRTC says that they are.
std::string ask_for_symbol(const std::string& kernel) {
  return kernel.empty()
             ? ""
             : cat("#line 1 \"__nv_name_map\"\n__device__ void* __hone_symbol = (void*)(", kernel,
                   ");\n");
}

/// The pointer stays in the PTX, where debug information may refer to it, but no longer makes the
/// kernel one whose address is taken.
std::string take_symbol(std::string& ptx) {
  constexpr std::string_view name = " __hone_symbol";
  const std::size_t found = ptx.find(cat(name, " = "));
  if (found == std::string::npos) {
    return {};
  }
  const std::size_t start = found + name.size();
  const std::size_t length = ptx.find(';', start) - start;
  std::string symbol(trim(std::string_view(ptx).substr(start + 3, length - 3)));
  ptx.erase(start, length);
  return symbol;
}

void write_files(const fs::path& directory, const Unit& unit, const std::string& defines) {
  make_private_directories(directory / depths);
  replace_file(directory / "hone.cu",
               cat(defines, unit.body, unit.epilogue, ask_for_symbol(unit.kernel)));
  for (const auto* files : {&unit.own_files, &unit.named_files}) {
    for (const auto& [name, text] : *files) {
      const fs::path path = (fs::path(depths) / name).lexically_normal();
      if (path.is_relative() && *path.begin() == "s") {
        make_private_directories((directory / path).parent_path());
        replace_file(directory / path, text);
      }
    }
  }
}

/// After a failure. A full disk makes nvcc say anything, or nothing, and it has by now removed the
/// files that filled it.
void check_room(const fs::path& directory, const std::string& output) {
  constexpr std::uintmax_t usual_need = std::uintmax_t{16} << 20U;
  std::error_code ignored;
  if (contains(output, "No space left on device") ||
      fs::space(directory, ignored).available < usual_need) {
    throw UnavailableError(cat("nvcc has no room for its files in ",
                               directory.parent_path().string(),
                               ". Free some, or set TMPDIR to another directory"));
  }
}

/// The absolute paths in a rule for make. Those of the scratch are relative.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::set<std::string> paths;
  for (const std::string_view line : split(rule, '\n')) {
    std::string path(trim(line.substr(0, line.size() - (line.ends_with('\\') ? 1 : 0))));
    std::erase(path, '\\');
    if (path.starts_with('/') && is_file(path)) {
      paths.insert(path);
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

bool is_plain_for_nvcc(std::string_view option, std::string_view more_signs) {
  return std::ranges::all_of(option, [&](char c) {
    return is_word_character(c) ? c != '$'
                                : contains("-+=.", cat(c)) || contains(more_signs, cat(c));
  });
}

Compiled invoke_nvcc(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                     const std::string& target) {
  if (nvrtc.toolchain.nvcc.empty()) {
    throw CompileError(cat(source.path(), " needs nvcc, and there is none. Set HONE_NVCC to one"));
  }
  std::vector<std::string> command{nvrtc.toolchain.nvcc, "-arch=" + target, cat("-I", depths)};
  for (const std::string& directory : source.toolkit_dirs) {
    command.push_back("-I" + fs::absolute(directory).string());
  }
  std::string defines = cat("#define ", needs_nvcc_marker, "(x)\n");
  // They only let more compile, but the source must not see that they were added.
  for (const auto& [option, macro] : nvcc_switches) {
    command.emplace_back(option);
    defines += std::ranges::count(recipe.options, option) == 0 ? cat("#undef ", macro, '\n') : "";
  }
  for (const std::string& option : recipe.options) {
    if (option.starts_with("-D") && !is_plain_for_nvcc(option)) {
      defines += define_directive(option);
    } else if (!is_nvcc_switch(option)) {
      command.push_back(option);
    }
  }
  const Scratch scratch(nvrtc.scratch);
  Unit unit = compose(source, recipe, {});
  std::ranges::move(own_headers_for(source), std::back_inserter(unit.named_files));
  write_files(scratch.path(), unit, defines);
  Compiled compiled;
  const auto run = [&](std::vector<std::string> step) {
    step.insert(step.begin(), command.begin(), command.end());
    const CommandResult result = run_command(std::move(step), scratch.path());
    if (!result.ok) {
      check_room(scratch.path(), result.output);
    }
    compiled.ok = result.ok;
    compiled.log += result.ok || !result.output.empty() ? result.output : "nvcc crashed";
    return result.ok;
  };
  const auto read = [&](const char* name) { return read_file(scratch.path() / name).value_or(""); };
  if (!run({"-ptx", "hone.cu", "-o", "hone.ptx", "-MD", "-MF", "hone.d"})) {
    return compiled;
  }
  compiled.headers = prerequisites(read("hone.d"));
  compiled.ptx = read("hone.ptx");
  compiled.symbol = take_symbol(compiled.ptx);
  if (target.starts_with("sm_")) {
    replace_file(scratch.path() / "hone.ptx", compiled.ptx);
    compiled.cubin = run({"-cubin", "hone.ptx", "-o", "hone.cubin"}) ? read("hone.cubin") : "";
  }
  return compiled;
}

Compiled assemble_with_nvcc(const cuda::Nvrtc& nvrtc, const std::string& ptx,
                            const std::vector<std::string>& options, const std::string& target) {
  const Scratch scratch(nvrtc.scratch);
  replace_file(scratch.path() / "hone.ptx", ptx);
  std::vector<std::string> command{nvrtc.toolchain.nvcc, "-arch=" + target};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"-cubin", "hone.ptx", "-o", "hone.cubin"});
  const CommandResult result = run_command(std::move(command), scratch.path());
  return {.ok = result.ok,
          .log = result.output,
          .cubin = read_file(scratch.path() / "hone.cubin").value_or("")};
}

}  // namespace hone
