#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compile/invocation.hpp"

namespace hone {

/// For a compile that has -G only to learn the types.
inline constexpr std::string_view hide_debug_macro = "-U__CUDACC_DEBUG__";

struct DeviceCode {
  Compiled compiled;
  std::optional<Source> reduced;  ///< what was compiled, if that is not the source as it stands
};

/// Compiles the source as it stands, or failing that without its host code. The process remembers
/// what it left out, so the source's later variants compile once.
[[nodiscard]] DeviceCode compile_device_code(const cuda::Nvrtc& nvrtc, const Source& source,
                                             const Recipe& recipe, const std::string& target);

}  // namespace hone
