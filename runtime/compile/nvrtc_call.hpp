#pragma once

#include <string>
#include <vector>

#include "compile/unit.hpp"
#include "cuda/nvrtc.hpp"

namespace hone {

/// What one call of a compiler gave.
struct Compiled {
  bool ok = false;
  std::string log;
  std::string symbol;
  std::string ptx;
  std::string cubin;  ///< empty for a compute_ target
  bool used_precompiled = false;
  std::vector<std::string> headers;  ///< those that nvcc read, other than the Source's
};

/// Throws SettingError for an option that NVRTC does not know. A compile error is a result.
[[nodiscard]] Compiled call_nvrtc(const cuda::Nvrtc& nvrtc, const Unit& unit,
                                  const std::vector<std::string>& options);

}  // namespace hone
