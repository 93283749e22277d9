#pragma once

#include <string>

#include "space/space.hpp"

namespace hone {

/// The axes were offered for the baseline's code, and other user parameters give other code. This
/// says why the point is unsafe, given the build of just its parameters; empty if it is safe.
[[nodiscard]] std::string objection(const Space& space, const Point& point, const Build& plain);

}  // namespace hone
