#pragma once

#include <string>
#include <vector>

#include "cuda/nvrtc.hpp"
#include "model/source.hpp"

namespace hone {

/// What one call of NVRTC gave.
struct Compiled {
  bool ok = false;
  std::string log;
  std::string symbol;
  std::string ptx;
  std::string cubin;  ///< empty for a compute_ target
};

/// Throws SettingError for an option that NVRTC does not know. A compile error is a result.
[[nodiscard]] Compiled invoke_nvrtc(const cuda::Nvrtc& nvrtc, const Source& source,
                                    const Recipe& recipe, const std::string& target);

/// The target to compile for a GPU of `arch`: its own, else an older one of the same family, else
/// PTX. Throws UnavailableError if NVRTC has none.
[[nodiscard]] std::string choose_target(const Toolchain& toolchain, const std::string& arch);

}  // namespace hone
