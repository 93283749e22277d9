#pragma once

#include <string>
#include <vector>

#include "compile/nvrtc_call.hpp"

namespace hone {

/// Assembles PTX for an sm_ target, as a compile with these options would have. The result has only
/// `ok`, `log` and `cubin`; an error in the PTX is a result.
[[nodiscard]] Compiled invoke_ptxas(const cuda::Nvrtc& nvrtc, const std::string& ptx,
                                    const std::vector<std::string>& options,
                                    const std::string& target);

}  // namespace hone
