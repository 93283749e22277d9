#include "compile/nvrtc_call.hpp"

#include <algorithm>
#include <memory>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

struct Headers {
  explicit Headers(const Unit& unit) {
    // NVRTC looks for a quoted header beside the file that includes it, as the toolkit's headers
    // need. Only the gathered ones are in the hash, so the user's text lies where nothing can be
    // beside it.
    for (const auto& [name, text] : unit.own_files) {
      add(name, cat("#include \"/dev/null/", name, "\"\n"));
      add("/dev/null/" + name, text);
    }
    for (const auto& [name, text] : unit.named_files) {
      add(name, text);
    }
  }

  void add(const std::string& name, const std::string& text) {
    names.push_back(name);
    texts.push_back(text);
  }

  std::vector<std::string> names;
  std::vector<std::string> texts;
};

}  // namespace

Compiled call_nvrtc(const cuda::Nvrtc& nvrtc, const Unit& unit,
                    const std::vector<std::string>& options) {
  const Headers headers(unit);
  const std::string main = unit.prologue + unit.body + unit.epilogue;
  nvrtcProgram program = nullptr;
  nvrtcResult result =
      nvrtc.create(&program, main.c_str(), "hone.cu", static_cast<int>(headers.names.size()),
                   pointers_to(headers.texts).data(), pointers_to(headers.names).data());
  const std::unique_ptr<nvrtcProgram, decltype(nvrtc.destroy)> owner(&program, nvrtc.destroy);
  if (result == NVRTC_SUCCESS && !unit.kernel.empty()) {
    result = nvrtc.add_name(program, unit.kernel.c_str());
  }
  if (result == NVRTC_SUCCESS) {
    result = nvrtc.compile(program, static_cast<int>(options.size()), pointers_to(options).data());
  }

  Compiled compiled{result == NVRTC_SUCCESS, cuda::read_output(program, nvrtc.log_size, nvrtc.log)};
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
  if (!unit.kernel.empty()) {
    nvrtc.lowered_name(program, unit.kernel.c_str(), &symbol);
  }
  compiled.symbol = symbol;
  compiled.ptx = cuda::read_output(program, nvrtc.ptx_size, nvrtc.ptx);
  std::erase(compiled.ptx, '\0');
  compiled.cubin = cuda::read_output(program, nvrtc.cubin_size, nvrtc.cubin);
  return compiled;
}

}  // namespace hone
