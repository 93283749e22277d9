#pragma once

#include <utility>

#include "ptx/editing.hpp"

namespace hone::ptx {

/// ptxas fuses a product with a sum only if sums are all that use it, and no precise quotient,
/// which ends a basic block there, lies between them. This gives each other product its own
/// rounding, so that it stays unfused whatever becomes of the code around it. The result has the
/// places of the pairs that may still fuse.
[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> fix_unfused_products(Body& body);

}  // namespace hone::ptx
