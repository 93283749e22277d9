#include "space/objection.hpp"

namespace hone {

std::string shape_objection(const Traits& traits, const ShapeData& shape) {
  for (const Axis* axis : all_axes()) {
    if (std::string why = axis->objection != nullptr ? axis->objection(traits, shape) : "";
        !why.empty()) {
      return why;
    }
  }
  return {};
}

std::string objection(const Space& space, const Point& point, const Build& plain) {
  LaunchInfo theirs = space.launch_info();
  const Traits& baseline = space.launch_info().baseline->traits;
  theirs.baseline = std::make_shared<const Build>(plain);
  if (plain.is_stateful() || plain.traits.parameter_sizes != baseline.parameter_sizes) {
    return "with these parameters the kernel writes globals, or takes other arguments";
  }
  if (const std::string why = shape_objection(plain.traits, theirs.shape); !why.empty()) {
    return "with these parameters " + why;
  }
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Axis& axis = *space.dimensions()[d].axis;
    const bool has_pinned_pass =
        axis.stage == Stage::passes && space.dimensions()[d].values.front() != axis.plain;
    if ((point[d] == 0 && !has_pinned_pass) || &axis == &parameter_axis || axis.is_always_safe) {
      continue;
    }
    std::string why = axis.offer(theirs).note;
    if (why.empty() && axis.difference != nullptr) {
      why = axis.difference(baseline, plain.traits);
    }
    if (!why.empty()) {
      return "with these parameters " + why;
    }
  }
  return {};
}

}  // namespace hone
