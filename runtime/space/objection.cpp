#include "space/objection.hpp"

#include "space/block_axis.hpp"

namespace hone {

std::string objection(const Space& space, const Point& point, const Build& plain) {
  LaunchInfo theirs = space.launch_info();
  const Traits& baseline = space.launch_info().baseline->traits;
  theirs.baseline = std::make_shared<const Build>(plain);
  if (plain.is_stateful() || plain.traits.parameter_sizes != baseline.parameter_sizes) {
    return "with these parameters the kernel writes globals, or takes other arguments";
  }
  if (const std::string why = block_objection(plain.traits, theirs.shape); !why.empty()) {
    return "with these parameters " + why;
  }
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Axis& axis = *space.dimensions()[d].axis;
    const bool is_harmless = axis.effect == Effect::none && &axis != &load_policy_axis;
    if (point[d] == 0 || &axis == &parameter_axis || is_harmless) {
      continue;
    }
    const Offer offer = axis.offer(theirs);
    if (!offer.note.empty()) {
      return "with these parameters " + offer.note;
    }
    // The guard of __restrict__ rests on what the baseline writes.
    if (&axis == &restrict_axis &&
        (plain.traits.accesses.written != baseline.accesses.written ||
         plain.traits.accesses.synchronizes != baseline.accesses.synchronizes)) {
      return "with these parameters the kernel uses its pointers differently";
    }
  }
  return {};
}

}  // namespace hone
