#pragma once

#include "space/axis.hpp"

// For axes that assume something of the arguments that their value names.
namespace hone {

[[nodiscard]] std::optional<std::string> parse_names(std::string_view text);

/// One value, with every argument that `qualifies`. The judge takes out those that do not pay.
[[nodiscard]] Offer offer_arguments(const LaunchInfo& launch_info,
                                    const std::function<bool(Position)>& qualifies);
/// The same, with the names that `names_in` gives for each argument.
[[nodiscard]] Offer offer_parts_of_arguments(
    const LaunchInfo& launch_info,
    const std::function<std::vector<std::string>(Position)>& names_in);

[[nodiscard]] std::vector<std::string_view> names_of(const std::string& value);
[[nodiscard]] Position position_of(std::string_view name, const LaunchInfo& launch_info);
[[nodiscard]] std::vector<Position> positions_of(const std::string& value,
                                                 const LaunchInfo& launch_info);

/// The names of those of LaunchInfo::pointers within the argument that qualify.
[[nodiscard]] std::vector<std::string> pointers_in(
    const LaunchInfo& launch_info, Position position,
    const std::function<bool(const PointerFacts&)>& qualifies);
[[nodiscard]] std::vector<PointerPlace> places_of(const std::string& value,
                                                  const LaunchInfo& launch_info);

/// Fills in what all of them have in common.
[[nodiscard]] constexpr Axis argument_axis(Axis axis) {
  axis.plain = "none";
  axis.takes = "parameters' names with commas between, all, none";
  axis.bare = "all";
  axis.stage = Stage::wrapper;
  axis.effect = Effect::assumption;
  axis.parse = parse_names;
  axis.is_list = true;
  return axis;
}

}  // namespace hone
