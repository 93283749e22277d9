#pragma once

#include <string>

#include "space/space.hpp"

namespace hone {

/// Why the kernel may be wrong in a launch of that shape, and what to change; empty if it is not.
[[nodiscard]] std::string shape_objection(const Traits& traits, const ShapeData& shape);

/// The axes were offered for the baseline's code, and other user parameters give other code. This
/// says why the point is unsafe, given the build of just its parameters; empty if it is safe.
[[nodiscard]] std::string objection(const Space& space, const Point& point, const Build& plain);

}  // namespace hone
