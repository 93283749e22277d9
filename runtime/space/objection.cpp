#include "space/objection.hpp"

namespace hone {

std::string objection(const Space& space, const Point& point, const Build& plain) {
  Situation theirs = space.situation();
  const Traits& baseline = space.situation().baseline->traits;
  theirs.baseline = std::make_shared<const Build>(plain);
  if (plain.is_stateful() || plain.traits.parameter_sizes != baseline.parameter_sizes) {
    return "with these parameters the kernel writes globals, or takes other arguments";
  }
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Axis& axis = *space.dimensions()[d].axis;
    if (point[d] == 0 || &axis == &parameter_axis || axis.effect == Effect::none) {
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
