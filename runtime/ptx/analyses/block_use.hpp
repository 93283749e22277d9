#pragma once

#include <vector>

#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// For launches of one, two and three dimensions. `functions` is a kernel, and then all that it
/// may call.
[[nodiscard]] std::vector<BlockUse> analyze_block_use(const ptx::Module& module,
                                                      const ptx::Functions& functions,
                                                      const Accesses& accesses);

}  // namespace hone
