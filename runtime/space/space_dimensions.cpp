#include <algorithm>

#include "hone/error.hpp"
#include "space/block_axis.hpp"
#include "space/occupancy.hpp"
#include "space/space.hpp"
#include "support/text.hpp"

// How a Space comes by its dimensions.
namespace hone {

constinit const Axis parameter_axis{.effect = Effect::order};

Space::Space(Pinned pinned, LaunchInfo launch_info)
    : pinned_(std::move(pinned)), launch_info_(std::move(launch_info)) {
  settle_block();
  if (launch_info_.baseline->is_stateful()) {
    notes_.emplace_back("only the launch is tuned, since the program keeps state in its globals");
  } else if (!launch_info_.wrap_obstacle.empty()) {
    notes_.push_back(
        cat("launch bounds and assumptions are not tried, since the kernel cannot be wrapped: ",
            launch_info_.wrap_obstacle));
  }
  for (const Axis* axis : all_axes()) {
    if (is_in_play(*axis)) {
      add_dimension(*axis);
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
}

bool Space::is_in_play(const Axis& axis) const {
  if (&axis == &block_axis || &axis == &waves_axis) {
    return &axis == &block_axis ? !launch_info_.shape.block_is_fixed
                                : launch_info_.shape.has_grid_stride;
  }
  if (!launch_info_.arguments && (axis.wraps || !axis.compiles)) {
    return axis.compiles && axis.effect != Effect::assumption && pinned_.pin_of(axis) != nullptr;
  }
  return !axis.on_request || pinned_.pins.axes.contains(axis.name);
}

void Space::settle_block() {
  launch_info_.block = baseline_block(launch_info_);
  if (const std::string* pin = pinned_.pin_of(block_axis)) {
    const auto block = pinned_block(launch_info_, *pin);
    launch_info_.block = block.value_or(launch_info_.block);
    if (!block) {
      warnings_.push_back(
          cat(pinned_.kernel, ": -block=", *pin, " is ignored, since ",
              launch_info_.shape.block_is_fixed
                  ? "the launch fixes the block"
                  : "the kernel may depend on its block and no block_limits() allow it"));
    }
  }
  const std::string obstacle =
      launch_obstacle(launch_info_.architecture, *launch_info_.baseline,
                      geometry_for(launch_info_.shape, launch_info_.block));
  if (!obstacle.empty()) {
    throw ArgumentError(cat(pinned_.kernel, " cannot be launched: ", obstacle));
  }
}

void Space::add_dimension(const Axis& axis) {
  Dimension& dimension =
      dimensions_.emplace_back(Dimension{&axis, std::string(axis.name), {std::string(axis.plain)}});
  const bool is_stateful = launch_info_.baseline->is_stateful();
  const bool is_barred = axis.wraps && (is_stateful || !launch_info_.wrap_obstacle.empty());
  const std::string* pin = pinned_.pin_of(axis);
  if (&axis == &block_axis) {
    dimension.values = {to_string(launch_info_.block)};
  } else if (pin != nullptr && *pin != axis.plain) {
    if (is_barred) {
      warnings_.push_back(
          cat(pinned_.kernel, ": -", axis.name, '=', *pin, " is ignored: ", notes_.front()));
    } else if (axis.effect == Effect::assumption) {
      force(dimension, *pin);
    } else {
      dimension.values = {*pin};
    }
  }
  // Launch bounds would beat a pinned cap.
  const std::string* cap = pinned_.pin_of(register_axis);
  const bool is_overruled = &axis == &bounds_axis && cap != nullptr && *cap != register_axis.plain;
  if (pinned_.searches(axis) && !is_barred && !is_overruled && !(axis.compiles && is_stateful)) {
    const Offer offer = axis.offer(launch_info_);
    dimension.values.insert(dimension.values.end(), offer.values.begin(), offer.values.end());
    if (!offer.note.empty() && std::ranges::count(notes_, offer.note) == 0) {
      notes_.push_back(offer.note);
    }
  }
}

// Not even a pin can assume what is not so, or what no guard could check.
void Space::force(Dimension& dimension, const std::string& pin) {
  const Offer offer = dimension.axis->offer(launch_info_);
  const auto asked = split(pin, ',');
  std::vector<std::string> names;
  for (const std::string_view name :
       offer.values.empty() ? std::vector<std::string_view>{} : split(offer.values.front(), ',')) {
    if (pin == "all" || std::ranges::count(asked, name) != 0) {
      names.emplace_back(name);
    }
  }
  if (!names.empty()) {
    dimension.values.push_back(join(names, ","));
    dimension.is_forced = true;
  }
  if (pin != "all" && names.size() != asked.size()) {
    warnings_.push_back(cat(pinned_.kernel, ": -", dimension.name, '=', pin, " counts as -",
                            dimension.name, '=', dimension.values.back(), "; this call allows ",
                            offer.values.empty() ? "none" : offer.values.front()));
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

bool Space::leave_out(Effect effect) {
  const double before = size();
  for (Dimension& dimension : dimensions_) {
    if (dimension.axis->effect == effect && !dimension.is_forced) {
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
