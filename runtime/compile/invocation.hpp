#pragma once

#include <string>
#include <vector>

#include "compile/nvrtc_call.hpp"
#include "model/source.hpp"

namespace hone {

/// Compiles with the standard headers that the source needs. Throws as call_nvrtc().
[[nodiscard]] Compiled invoke_nvrtc(const cuda::Nvrtc& nvrtc, const Source& source,
                                    const Recipe& recipe, const std::string& target);

/// The target to compile for a GPU of `arch`: its own, else an older one of the same family, else
/// PTX. Throws UnavailableError if NVRTC has none.
[[nodiscard]] std::string choose_target(const Toolchain& toolchain, const std::string& arch);

/// The compute_ target whose PTX that one is assembled from.
[[nodiscard]] std::string ptx_target(const Toolchain& toolchain, const std::string& arch);

/// Whether they ask for code that a linker can join with other code.
[[nodiscard]] bool is_relocatable(const std::vector<std::string>& options);

/// -G, in any of its spellings.
[[nodiscard]] bool is_debug_option(const std::string& option);

}  // namespace hone
