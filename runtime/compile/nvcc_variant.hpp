#pragma once

#include <string>

#include "cuda/nvrtc.hpp"
#include "model/build.hpp"
#include "model/source.hpp"

namespace hone {

/// As compile(), for a source that has an NvccKernel. The variant's globals are the addresses of
/// the program's variables, and its traits speak of the variables themselves.
[[nodiscard]] Build compile_nvcc_variant(const cuda::Nvrtc& nvrtc, const Source& source,
                                         const Recipe& recipe, const std::string& arch);

}  // namespace hone
