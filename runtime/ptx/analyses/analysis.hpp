#pragma once

#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// The kernel, and then all that it may call.
[[nodiscard]] ptx::Functions functions_of(const ptx::Module& module, const ptx::Function& kernel);

/// Leaves the sizes of the stack frames, which only the assembler knows, at zero.
[[nodiscard]] Traits analyze_kernel(const ptx::Module& module, const ptx::Function& kernel);
/// That one of the traits alone.
[[nodiscard]] Independence analyze_independence(const ptx::Module& module,
                                                const ptx::Function& kernel);

}  // namespace hone
