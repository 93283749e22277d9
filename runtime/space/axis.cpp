#include "space/axis.hpp"

#include <algorithm>
#include <array>

namespace hone {

std::span<const Axis* const> all_axes() {
  static constexpr std::array axes{&ftz_axis,       &prec_div_axis, &prec_sqrt_axis, &fmad_axis,
                                   &fast_math_axis, &register_axis, &block_axis};
  return axes;
}

const Axis* find_axis(std::string_view name) {
  const auto axes = all_axes();
  const auto found = std::ranges::find(axes, name, &Axis::name);
  return found == axes.end() ? nullptr : *found;
}

}  // namespace hone
