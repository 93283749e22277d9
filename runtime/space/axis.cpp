#include "space/axis.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {

std::optional<std::string> parse_switch(std::string_view text) {
  const std::string lower = lowercase(text);
  if (lower == "true" || lower == "1") {
    return "true";
  }
  return lower == "false" || lower == "0" ? std::optional<std::string>("false") : std::nullopt;
}

std::optional<std::string> parse_number_or(std::string_view word, std::string_view text,
                                           std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(text);
  if (number && *number >= least && *number <= most) {
    return cat(*number);
  }
  return text == word ? std::optional<std::string>(text) : std::nullopt;
}

std::string obstacle_to_assumptions(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (!traits.unknown.empty()) {
    return cat("nothing is assumed of the call, since hone does not know ", traits.unknown);
  }
  // Other operations may then be fused.
  return launch_info.precision == exact && traits.may_fuse
             ? "nothing is assumed of the call, since that could change exact results"
             : "";
}

Geometry call_geometry(const Variant& variant, const LaunchInfo& launch_info) {
  return geometry_for(
      launch_info.shape_for ? launch_info.shape_for(variant.parameters) : launch_info.shape,
      launch_info.block);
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
      variant.recipe.wrapper->max_threads = call_geometry(variant, launch_info).block.count();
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
