#pragma once

#include <string>

#include "cuda/nvrtc.hpp"
#include "model/build.hpp"
#include "model/signature.hpp"
#include "model/source.hpp"

// These run in a compile worker. They throw CompileError with the compiler's messages.
namespace hone {

/// The recipe must have no passes: see assembly.hpp.
[[nodiscard]] Build compile(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                            const std::string& arch);

[[nodiscard]] std::vector<std::string> list_kernels(const cuda::Nvrtc& nvrtc, const Source& source,
                                                    const Recipe& recipe, const std::string& arch);

/// This decides which compiler the source's variants get: see Signature::fallback. For a recipe
/// with a probe, it gives the answer.
[[nodiscard]] Signature describe(const cuda::Nvrtc& nvrtc, const Source& source,
                                 const Recipe& recipe, const std::string& arch);

}  // namespace hone
