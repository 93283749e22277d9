#pragma once

#include <string>
#include <vector>

#include "compile/compile.hpp"

namespace hone::test {

using Flags = std::vector<std::string>;

/// The real one: that of HONE_NVRTC, else the one that hone finds.
[[nodiscard]] const cuda::Nvrtc& nvrtc();

[[nodiscard]] Source text_source(const std::string& text, const Flags& flags = {});
[[nodiscard]] Source file_source(const std::string& path, const Flags& flags = {});

/// These compile for sm_80.
Build build_of(const Source& source, const std::string& kernel = "k", const Flags& flags = {});
Build build_of(const std::string& text, const std::string& kernel = "k", const Flags& flags = {});
Signature signature_of(const std::string& text, const std::string& kernel = "k");

/// The CompileError's message, or "it compiled".
[[nodiscard]] std::string compile_error(const Source& source, const std::string& kernel = "k");

}  // namespace hone::test
