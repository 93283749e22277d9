#include "fixture.hpp"

#include "hone/error.hpp"
#include "source/gather.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"

namespace hone::test {

const cuda::Nvrtc& nvrtc() {
  static const cuda::Nvrtc loaded = cuda::load_nvrtc(configure({}).settings.nvrtc, 0);
  return loaded;
}

Source text_source(const std::string& text, const Flags& flags) {
  return gather_source({.path = "text.cu", .text = text}, flags);
}

Source file_source(const std::string& path, const Flags& flags) {
  return gather_source({.path = path, .text = read_file(path).value(), .is_file = true}, flags);
}

Build build_of(const Source& source, const std::string& kernel, const Flags& flags) {
  return compile(nvrtc(), source, {kernel, flags}, "sm_80");
}

Build build_of(const std::string& text, const std::string& kernel, const Flags& flags) {
  return build_of(text_source(text), kernel, flags);
}

Signature signature_of(const std::string& text, const std::string& kernel) {
  return describe(nvrtc(), text_source(text), {kernel, {}}, "sm_80");
}

std::string compile_error(const Source& source, const std::string& kernel) {
  try {
    build_of(source, kernel);
    return "it compiled";
  } catch (const CompileError& error) {
    return error.what();
  }
}

}  // namespace hone::test
