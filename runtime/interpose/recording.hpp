#pragma once

#include <string>

#include "model/nvcc_unit.hpp"

namespace hone {

/// Keeps the unit in the directory of units, and returns its index for the object to
/// hold. With `embeds`, the index holds the PTX and the source too. Throws Error.
[[nodiscard]] std::string record_unit(const NvccCompile& compile, bool embeds);

}  // namespace hone
