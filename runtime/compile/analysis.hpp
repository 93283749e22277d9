#pragma once

#include <vector>

#include "compile/ptx.hpp"
#include "model/build.hpp"

namespace hone {

[[nodiscard]] Traits analyze_kernel(const ptx::Module& module, const ptx::Function& kernel);

/// The user's variables, without the compiler's own strings and tables.
[[nodiscard]] std::vector<Global> analyze_globals(const ptx::Module& module);

}  // namespace hone
