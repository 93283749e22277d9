#include "space/mapping_axis.hpp"

namespace hone {
namespace {

Offer offer_zigzag(const LaunchInfo& launch_info) {
  if (std::string obstacle = obstacle_to_ordering(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  if (!launch_info.shape.attributes.empty()) {
    return {{}, "blocks keep their order, since the launch ties them together"};
  }
  if (launch_info.baseline->traits.parameter_sizes.size() > Extra::last_position) {
    return {{}, "blocks keep their order, since the kernel has too many parameters"};
  }
  // Blocks that all run at once have no order.
  const int resident = launch_info.multiprocessors * launch_info.architecture.max_threads;
  return all_threads_of_call(launch_info) > resident ? Offer{{"true"}} : Offer();
}

void apply_zigzag(const Axis& axis, const std::string& value, const LaunchInfo& launch_info,
                  Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.passes.push_back({"reverse-blocks"});
    variant.launch.direction =
        launch_info.baseline->traits.parameter_sizes.size() + (variant.launch.tiling ? 1 : 0);
  }
}

}  // namespace

// Every other launch runs its blocks backwards, and so starts on the data that the launch before it
// has left in the L2 cache.
extern constinit const Axis zigzag_axis = mapping_axis({.name = "zigzag",
                                                        .plain = "false",
                                                        .takes = "true, false",
                                                        .bare = "true",
                                                        .parse = parse_switch,
                                                        .offer = offer_zigzag,
                                                        .apply = apply_zigzag});

}  // namespace hone
