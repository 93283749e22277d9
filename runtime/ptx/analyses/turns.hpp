#pragma once

#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// Which blocks may run one after another in a real block. A thread that is done then waits for the
/// rest, and no longer counts as gone. So no barrier may be reached by only some threads of a
/// block, and no warp-wide operation by only some of a warp. `functions` are the kernel and then
/// all that it may call, and its blocks must be independent.
[[nodiscard]] Turns turns_of(const ptx::Functions& functions);

}  // namespace hone
