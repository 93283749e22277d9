#include "space/axis.hpp"

namespace hone {
namespace {

Offer offer_overlap(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (launch_info.architecture.capability < 90) {
    return {{}, "launches do not overlap, since that needs sm_90"};
  }
  if (launch_info.shape.attributes.is_cooperative) {
    return {{}, "launches do not overlap, since this one is cooperative"};
  }
  // Loads that the pass cannot make coherent could come before its wait.
  if (!traits.unknown.empty() || traits.uses_textures) {
    return {{}, "launches do not overlap, since the kernel may read stale memory then"};
  }
  return {{"true"}};
}

void apply_overlap(const Axis& axis, const std::string& value, const LaunchInfo& /*launch_info*/,
                   Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.passes.push_back({"await-previous"});
    variant.launch.overlaps = true;
  }
}

}  // namespace

// It assumes that no graph captures the launch, where its coherent loads would cost and nothing
// gain.
extern constinit const Axis overlap_axis{.name = "overlap",
                                         .plain = "false",
                                         .takes = "true, false",
                                         .bare = "true",
                                         .stage = Stage::passes,
                                         .effect = Effect::assumption,
                                         .parse = parse_switch,
                                         .offer = offer_overlap,
                                         .apply = apply_overlap,
                                         .keeps_results = true};

}  // namespace hone
