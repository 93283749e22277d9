#include <array>

#include "space/axis.hpp"

// In the order of a log line. Each is defined in the file of its name.
#define HONE_AXES(AXIS)     \
  AXIS(ftz_axis)            \
  AXIS(prec_div_axis)       \
  AXIS(prec_sqrt_axis)      \
  AXIS(fmad_axis)           \
  AXIS(fast_math_axis)      \
  AXIS(register_cap_axis)   \
  AXIS(launch_bounds_axis)  \
  AXIS(spilling_axis)       \
  AXIS(register_usage_axis) \
  AXIS(load_policy_axis)    \
  AXIS(carveout_axis)       \
  AXIS(fold_axis)           \
  AXIS(restrict_axis)       \
  AXIS(align_axis)          \
  AXIS(fold_shape_axis)     \
  AXIS(remap_axis)          \
  AXIS(coarsen_axis)        \
  AXIS(block_order_axis)    \
  AXIS(zigzag_axis)         \
  AXIS(inline_div_axis)     \
  AXIS(overlap_axis)        \
  AXIS(waves_axis)          \
  AXIS(block_axis)

namespace hone {

#define HONE_DECLARE_AXIS(name) extern const Axis name;
HONE_AXES(HONE_DECLARE_AXIS)

std::span<const Axis* const> all_axes() {
#define HONE_ADDRESS_OF_AXIS(name) &name,
  static constexpr std::array axes{HONE_AXES(HONE_ADDRESS_OF_AXIS)};
  return axes;
}

}  // namespace hone
