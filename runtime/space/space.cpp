#include "space/space.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "space/block_axis.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

const std::string* pin_of(const Pins& pins, const Axis& axis) {
  const auto found = pins.axes.find(axis.name);
  return found == pins.axes.end() || found->second == searched ? nullptr : &found->second;
}

bool is_in_play(const Pins& pins, const Axis& axis) {
  return !axis.on_request || pins.axes.contains(axis.name);
}

std::string baseline_value(const Pins& pins, const Axis& axis) {
  const std::string* pin = pin_of(pins, axis);
  return pin != nullptr ? *pin : std::string(axis.plain);
}

}  // namespace

Recipe Pinned::baseline_recipe() const {
  Variant variant{{kernel, pins.options}};
  for (const Axis* axis : all_axes()) {
    if (axis->compiles && is_in_play(pins, *axis)) {
      axis->apply(*axis, baseline_value(pins, *axis), variant);
    }
  }
  return variant.recipe;
}

Space::Space(Pinned pinned, Situation situation)
    : pinned_(std::move(pinned)), situation_(std::move(situation)) {
  settle_block();
  if (situation_.baseline->is_stateful()) {
    notes_.emplace_back("only the launch is tuned, since the program keeps state in its globals");
  }
  for (const Axis* axis : all_axes()) {
    if (is_in_play(pinned_.pins, *axis) &&
        (axis != &block_axis || !situation_.shape.block_is_fixed)) {
      add_dimension(*axis);
    }
  }
}

void Space::settle_block() {
  situation_.block = baseline_block(situation_);
  if (const std::string* pin = pin_of(pinned_.pins, block_axis)) {
    const auto block = pinned_block(situation_, *pin);
    situation_.block = block.value_or(situation_.block);
    if (!block) {
      warnings_.push_back(
          cat(pinned_.kernel, ": -block=", *pin, " is ignored, since ",
              situation_.shape.block_is_fixed
                  ? "the launch fixes the block"
                  : "the kernel may depend on its block and no block_limits() allow it"));
    }
  }
  const std::string obstacle = launch_obstacle(situation_.architecture, *situation_.baseline,
                                               geometry_for(situation_.shape, situation_.block));
  if (!obstacle.empty()) {
    throw ArgumentError(cat(pinned_.kernel, " cannot be launched: ", obstacle));
  }
}

void Space::add_dimension(const Axis& axis) {
  Dimension& dimension = dimensions_.emplace_back(Dimension{
      &axis,
      {&axis == &block_axis ? to_string(situation_.block) : baseline_value(pinned_.pins, axis)}});
  if (pin_of(pinned_.pins, axis) != nullptr ||
      (axis.compiles && situation_.baseline->is_stateful())) {
    return;
  }
  const Offer offer = axis.offer(situation_);
  dimension.values.insert(dimension.values.end(), offer.values.begin(), offer.values.end());
  if (!offer.note.empty()) {
    notes_.push_back(offer.note);
  }
}

double Space::size() const {
  double product = 1;
  for (const Dimension& dimension : dimensions_) {
    product *= static_cast<double>(dimension.values.size());
  }
  return product;
}

std::vector<Point> Space::points(bool compiled) const {
  std::vector<Point> all{baseline()};
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    const std::size_t before = dimensions_[d].axis->compiles == compiled ? all.size() : 0;
    for (std::size_t i = 0; i < before; ++i) {
      for (Point point = all[i]; ++point[d] < dimensions_[d].values.size();) {
        all.push_back(point);
      }
    }
  }
  std::ranges::stable_sort(all, {}, changes);
  return all;
}

Point Space::build_of(Point point) const {
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    point[d] = dimensions_[d].axis->compiles ? point[d] : 0;
  }
  return point;
}

Variant Space::variant(const Point& point) const {
  Variant variant{{pinned_.kernel, pinned_.pins.options}, situation_.block};
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    const Axis& axis = *dimensions_[d].axis;
    axis.apply(axis, dimensions_[d].values.at(point[d]), variant);
  }
  return variant;
}

Geometry Space::geometry(const Point& point) const {
  return geometry_for(situation_.shape, variant(point).block);
}

std::string Space::flags(const Point& point) const {
  std::vector<std::string> words;
  words.reserve(dimensions_.size() + pinned_.shown_options.size());
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    words.push_back(cat('-', dimensions_[d].axis->name, '=', dimensions_[d].values.at(point[d])));
  }
  std::ranges::transform(pinned_.shown_options, std::back_inserter(words), quote_flag);
  return join(words, " ");
}

Trial Space::trial(const Point& point, const Build* build) const {
  const Geometry launch = geometry(point);
  Trial trial{.flags = flags(point), .block = launch.block};
  if (build != nullptr) {
    trial.resources = build->resources;
    trial.code = build->code;
    trial.occupancy = occupancy(situation_.architecture, build->resources, launch.block.count(),
                                launch.shared_bytes)
                          .fraction();
  }
  return trial;
}

void Space::keep_results() {
  for (Dimension& dimension : dimensions_) {
    if (dimension.axis->effect != Effect::none) {
      dimension.values.resize(1);
    }
  }
}

std::size_t changes(const Point& point) { return point.size() - std::ranges::count(point, 0); }

}  // namespace hone
