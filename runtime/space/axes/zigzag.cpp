#include "space/mapping_axis.hpp"

namespace hone {
namespace {

Offer offer_zigzag(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.independence < Independence::blocks) {
    return {{}, "blocks keep their order, since they may depend on it"};
  }
  if (!launch_info.shape.attributes.empty()) {
    return {{}, "blocks keep their order, since the launch ties them together"};
  }
  if (traits.parameter_sizes.size() > Extra::last_position) {
    return {{}, "blocks keep their order, since the kernel has too many parameters"};
  }
  // Blocks that all run at once have no order.
  const Dim call = threads_of_call(launch_info);
  const double threads = static_cast<double>(call.x) * static_cast<double>(call.y * call.z);
  const int resident = launch_info.multiprocessors * launch_info.architecture.max_threads;
  return threads > resident ? Offer{{"true"}} : Offer();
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
// has left in the L2 cache. It assumes that no graph captures the launch, whose node must not have
// another parameter.
extern constinit const Axis zigzag_axis{.name = "zigzag",
                                        .plain = "false",
                                        .takes = "true, false",
                                        .bare = "true",
                                        .stage = Stage::passes,
                                        .effect = Effect::assumption,
                                        .parse = parse_switch,
                                        .offer = offer_zigzag,
                                        .apply = apply_zigzag,
                                        .may_race = true};

}  // namespace hone
