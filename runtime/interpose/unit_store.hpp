#pragma once

#include "model/nvcc_unit.hpp"

// Units lie apart from the cache, since only a new build could make one again.
namespace hone {

/// Says in the index where it is. Throws Error.
void keep_unit(const NvccUnit& unit, UnitIndex& index);

/// Throws Declined.
[[nodiscard]] NvccUnit find_unit(const UnitIndex& index);

}  // namespace hone
