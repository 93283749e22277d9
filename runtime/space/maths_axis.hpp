#pragma once

#include "space/axis.hpp"

// For axes that are switches of the compiler, and trade precision for speed.
namespace hone {

/// The relaxed value, if the kernel has a use for it and the precision allows it.
[[nodiscard]] inline Offer relax_to(const char* value, bool has_use,
                                    const LaunchInfo& launch_info) {
  return has_use && launch_info.precision != exact ? Offer{{value}} : Offer{};
}

/// As --name=value.
inline void pass_to_compiler(const Axis& axis, const std::string& value,
                             const LaunchInfo& /*launch_info*/, Variant& variant) {
  variant.recipe.options.push_back("--" + std::string(axis.name) + '=' + value);
}

/// Fills in what all of them have in common.
[[nodiscard]] constexpr Axis maths_axis(Axis axis) {
  axis.takes = "true, false";
  axis.effect = Effect::rounding;
  axis.parse = parse_switch;
  return axis;
}

}  // namespace hone
