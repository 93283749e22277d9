#include <algorithm>

#include "hone/error.hpp"
#include "space/occupancy.hpp"
#include "space/space.hpp"
#include "support/text.hpp"

// How a Space comes by its dimensions.
namespace hone {

constinit const Axis parameter_axis{.effect = Effect::order,
                                    .may_reorder = [](const LaunchInfo&) { return true; }};

Space::Space(Pinned pinned, LaunchInfo launch_info)
    : pinned_(std::move(pinned)), launch_info_(std::move(launch_info)) {
  const auto settled = settle();
  if (launch_info_.baseline->is_stateful()) {
    notes_.emplace_back("only the launch is tuned, since the program keeps state in its globals");
  } else if (!launch_info_.wrap_obstacle.empty()) {
    notes_.push_back(
        cat("launch bounds and assumptions are not tried, since the kernel cannot be wrapped: ",
            launch_info_.wrap_obstacle));
  }
  if (launch_info_.baseline->traits.is_linked) {
    notes_.emplace_back("the PTX is not rewritten, since the kernel is linked with other code");
  }
  for (const Axis* axis : pinned_.axes) {
    if (pinned_.is_in_play(*axis, launch_info_)) {
      add_dimension(*axis, settled.contains(axis) ? settled.at(axis) : std::string(axis->plain));
    }
  }
  for (const UserParameter& parameter : pinned_.parameters) {
    add_parameter(parameter);
  }
  if (launch_info_.satisfies && !launch_info_.satisfies(pinned_.baseline_parameters())) {
    throw ArgumentError(cat(pinned_.kernel,
                            ": the baseline breaks a constraint; each parameter's first or pinned "
                            "value must keep them all: ",
                            flags(baseline())));
  }
  find_shape_guards();
  drop_pins_that_do_not_fit();
}

std::map<const Axis*, std::string> Space::settle() {
  std::map<const Axis*, std::string> values;
  for (const Axis* axis : pinned_.axes) {
    if (axis->settle != nullptr) {
      const std::string* pin = pinned_.pin_of(*axis);
      Settled settled = axis->settle(pin, launch_info_);
      values.emplace(axis, std::move(settled.value));
      if (pin != nullptr && !settled.refusal.empty()) {
        warnings_.push_back(cat(pinned_.kernel, ": -", axis->name, '=', *pin, " is ignored, since ",
                                settled.refusal));
      }
    }
  }
  const std::string obstacle =
      launch_obstacle(launch_info_.architecture, launch_info_.multiprocessors,
                      *launch_info_.baseline, geometry_for(launch_info_.shape, launch_info_.block));
  if (!obstacle.empty()) {
    throw ArgumentError(cat(pinned_.kernel, " cannot be launched: ", obstacle));
  }
  return values;
}

void Space::add_dimension(const Axis& axis, std::string first) {
  Dimension& dimension =
      dimensions_.emplace_back(Dimension{&axis, std::string(axis.name), {std::move(first)}});
  const bool must_stay = is_barred(axis, launch_info_);
  const std::string* pin = pinned_.pin_of(axis);
  if (axis.settle == nullptr && pin != nullptr && *pin != axis.plain) {
    // Not even a pin gets what would be wrong for the kernel.
    const bool may_be_unsafe =
        axis.stage == Stage::passes || (axis.effect == Effect::assumption && !axis.is_list);
    const std::string refusal = must_stay       ? notes_.front()
                                : may_be_unsafe ? axis.offer(launch_info_).note
                                                : "";
    if (!refusal.empty()) {
      warnings_.push_back(
          cat(pinned_.kernel, ": -", axis.name, '=', *pin, " is ignored: ", refusal));
    } else if (axis.effect == Effect::assumption) {
      force(dimension, *pin);
    } else {
      dimension.values = {*pin};
    }
  }
  const Axis* const rival = find_axis(axis.overrides);
  const std::string* rival_pin = rival != nullptr ? pinned_.pin_of(*rival) : nullptr;
  const bool would_override_pin = rival_pin != nullptr && *rival_pin != rival->plain;
  if (pinned_.searches(axis) && !must_stay && !would_override_pin &&
      !(axis.compiles() && launch_info_.baseline->is_stateful())) {
    const Offer offer = axis.offer(launch_info_);
    dimension.values.insert(dimension.values.end(), offer.values.begin(), offer.values.end());
    if (!offer.note.empty() && std::ranges::count(notes_, offer.note) == 0) {
      notes_.push_back(offer.note);
    }
  }
}

// Not even a pin can assume what is not so, or what no guard could check.
void Space::force(Dimension& dimension, const std::string& pin) {
  if (!dimension.axis->is_list) {
    dimension.values.push_back(pin);
    dimension.is_forced = true;
    return;
  }
  const Offer offer = dimension.axis->offer(launch_info_);
  const bool takes_all = pin == "all";
  const auto asked = split(pin, ',');
  std::vector<std::string> granted;
  const std::string allowed = offer.values.empty() ? "" : offer.values.back();
  for (const std::string_view item : split(allowed, ',')) {
    if (!item.empty() && (takes_all || std::ranges::count(asked, item) != 0)) {
      granted.emplace_back(item);
    }
  }
  if (!granted.empty()) {
    dimension.values.push_back(join(granted, ","));
    dimension.is_forced = true;
  }
  if (!takes_all && granted.size() != asked.size()) {
    warnings_.push_back(cat(pinned_.kernel, ": -", dimension.name, '=', pin, " counts as -",
                            dimension.name, '=', dimension.values.back(), "; this call allows ",
                            allowed.empty() ? "none" : allowed));
  }
}

void Space::add_parameter(const UserParameter& parameter) {
  Dimension& dimension = dimensions_.emplace_back(Dimension{&parameter_axis, "D" + parameter.name});
  std::ranges::transform(parameter.values, std::back_inserter(dimension.values),
                         &ParameterValue::text);
  if (launch_info_.baseline->is_stateful()) {
    dimension.values.resize(1);
  }
}

void Space::find_shape_guards() {
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    Dimension& dimension = dimensions_[d];
    Point point = baseline();
    while (dimension.axis != &parameter_axis && ++point[d] < dimension.values.size()) {
      const Guard guard = variant(point).guard;
      dimension.guards_shape |= guard.block || guard.grid;
    }
  }
}

void Space::drop_pins_that_do_not_fit() {
  Point point = baseline();
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    Dimension& dimension = dimensions_[d];
    if (!dimension.is_forced || !dimension.guards_shape) {
      continue;
    }
    point[d] = 1;
    if (!allows(point) || !fits_within(geometry(point, *launch_info_.baseline).grid, max_grid)) {
      warnings_.push_back(cat(pinned_.kernel, ": -", dimension.name, '=', dimension.values.back(),
                              " is ignored, since this launch's grid would be too large for it"));
      point[d] = 0;
      dimension.values.resize(1);
      dimension.is_forced = false;
    }
  }
}

bool Space::leave_out(Effect effect) {
  const double before = size();
  for (Dimension& dimension : dimensions_) {
    if (dimension.axis->effect == effect && !dimension.axis->keeps_results &&
        !dimension.is_forced) {
      dimension.values.resize(1);
    }
  }
  return size() != before;
}

bool Space::has_parameters() const {
  return std::ranges::any_of(dimensions_, [](const Dimension& dimension) {
    return dimension.axis == &parameter_axis && dimension.values.size() > 1;
  });
}

}  // namespace hone
