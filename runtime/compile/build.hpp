#pragma once

#include "compile/nvrtc_call.hpp"
#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// `module` is the compiled PTX, and `kernel` the one that was asked for, if any. Build::module is
/// left to the caller.
[[nodiscard]] Build make_build(const Compiled& compiled, const ptx::Module& module,
                               const ptx::Function* kernel);

}  // namespace hone
