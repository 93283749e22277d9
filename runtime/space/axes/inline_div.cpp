#include "space/axis.hpp"

namespace hone {
namespace {

Offer offer_inline_quotients(const LaunchInfo& launch_info) {
  if (std::string obstacle = obstacle_to_assumptions(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  return launch_info.baseline->traits.has_precise_quotients ? Offer{{"true"}} : Offer();
}

void apply_inline_quotients(const Axis& axis, const std::string& value,
                            const LaunchInfo& /*launch_info*/, Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.passes.push_back({"inline-quotients"});
  }
}

}  // namespace

// It needs no guard. But like an assumption it could change what is fused, since ptxas makes a
// product of a division by a power of two, so trials must be able to show that it has not.
extern constinit const Axis inline_div_axis{.name = "inline-div",
                                            .plain = "false",
                                            .takes = "true, false",
                                            .bare = "true",
                                            .stage = Stage::passes,
                                            .effect = Effect::assumption,
                                            .parse = parse_switch,
                                            .offer = offer_inline_quotients,
                                            .apply = apply_inline_quotients};

}  // namespace hone
