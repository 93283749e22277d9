#pragma once

#include "ptx/lanes/variance.hpp"

namespace hone::ptx {

/// The registers that grow by a constant from each lane of a run to the next. That fails only where
/// a 32-bit number wraps within the run, and then it fails between the run's two ends as well.
[[nodiscard]] Strides find_strides(const Variances& variances, const Strides& known);

}  // namespace hone::ptx
