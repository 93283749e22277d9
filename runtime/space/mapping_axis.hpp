#pragma once

#include "model/mapping.hpp"
#include "space/axis.hpp"

// For the axes that deal the call's threads out anew. Those that regroup them edit one Mapping.
namespace hone {

/// Why the kernel's threads must run as the call has them; empty if they need not.
[[nodiscard]] std::string obstacle_to_mapping(const LaunchInfo& launch_info);

/// The same for the order of its blocks.
[[nodiscard]] std::string obstacle_to_ordering(const LaunchInfo& launch_info);

/// How many threads the call has in x, y and z.
[[nodiscard]] Dim threads_of_call(const LaunchInfo& launch_info);
/// The same in all, which can be more than an integer holds.
[[nodiscard]] double all_threads_of_call(const LaunchInfo& launch_info);

/// Edits the variant's, or one that changes nothing, and has the launch and the guard follow.
void edit_mapping(Variant& variant, const LaunchInfo& launch_info,
                  const std::function<void(Mapping&)>& edit);

/// Fills in what they have in common. Each is an assumption, since its variants take a parameter
/// that a graph's node must not have. Under a Mapping they also serve no grid of more than 2^31
/// threads across.
[[nodiscard]] constexpr Axis mapping_axis(Axis axis) {
  axis.stage = Stage::passes;
  axis.effect = Effect::assumption;
  axis.may_race = true;
  return axis;
}

}  // namespace hone
