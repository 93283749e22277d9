#pragma once

#include <string>
#include <vector>

#include "compile/nvrtc_call.hpp"
#include "model/source.hpp"

namespace hone {

/// Compiles the source as it stands with the toolchain's nvcc, which gets the gathered text and
/// not the user's files. Throws CompileError if there is no nvcc; a compile error is a result.
[[nodiscard]] Compiled invoke_nvcc(const cuda::Nvrtc& nvrtc, const Source& source,
                                   const Recipe& recipe, const std::string& target);

/// As invoke_ptxas(), with the toolchain's nvcc.
[[nodiscard]] Compiled assemble_with_nvcc(const cuda::Nvrtc& nvrtc, const std::string& ptx,
                                          const std::vector<std::string>& options,
                                          const std::string& target);

/// Whether it reaches nvcc whole: nvcc splits its arguments at commas, and hands them to a shell in
/// double quotes. `more_signs` are harmless in this option.
[[nodiscard]] bool is_plain_for_nvcc(std::string_view option, std::string_view more_signs = "");

}  // namespace hone
