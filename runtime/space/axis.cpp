#include "space/axis.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace hone {

std::span<const Axis* const> all_axes() {
  static constexpr std::array axes{
      &ftz_axis,       &prec_div_axis,    &prec_sqrt_axis, &fmad_axis,
      &fast_math_axis, &register_axis,    &bounds_axis,    &spilling_axis,
      &usage_axis,     &load_policy_axis, &carveout_axis,  &fold_axis,
      &restrict_axis,  &align_axis,       &waves_axis,     &block_axis};
  return axes;
}

std::optional<std::string> parse_switch(std::string_view text) {
  const std::string lower = lowercase(text);
  if (lower == "true" || lower == "1") {
    return "true";
  }
  return lower == "false" || lower == "0" ? std::optional<std::string>("false") : std::nullopt;
}

Wrapper& wrapper_of(Variant& variant, const LaunchInfo& launch_info) {
  if (!variant.recipe.wrapper) {
    // The kernel's own bounds move to the wrapper.
    const Traits& traits = launch_info.baseline->traits;
    variant.recipe.wrapper = {
        .parameters = static_cast<std::uint32_t>(traits.parameter_sizes.size()),
        .max_threads = traits.has_launch_bounds ? traits.max_threads : 0,
        .min_blocks = traits.min_blocks,
        .max_registers = traits.max_registers};
    // Bounds that equal the block, as __launch_bounds__(TILE * TILE) does, follow it.
    if (traits.has_launch_bounds && launch_info.shape_for && launch_info.shape.block_is_fixed &&
        launch_info.shape.block.count() == traits.max_threads &&
        !variant.parameters.entries().empty()) {
      variant.recipe.wrapper->max_threads = launch_info.shape_for(variant.parameters).block.count();
    }
  }
  return *variant.recipe.wrapper;
}

const Axis* find_axis(std::string_view name) {
  const auto axes = all_axes();
  const auto found = std::ranges::find(axes, name, &Axis::name);
  return found == axes.end() ? nullptr : *found;
}

}  // namespace hone
