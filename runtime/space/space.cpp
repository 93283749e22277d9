#include "space/space.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {

Point Space::forced() const { return keeping(Point(dimensions_.size(), 1), &Dimension::is_forced); }

double Space::size() const {
  double product = 1;
  for (const Dimension& dimension : dimensions_) {
    product *= dimension.is_forced ? 1 : static_cast<double>(dimension.values.size());
  }
  return product;
}

bool Space::allows(const Point& point) const {
  const auto changed = [&](const Axis& axis) {
    const auto found = std::ranges::find(dimensions_, &axis, &Dimension::axis);
    return found != dimensions_.end() && point[found - dimensions_.begin()] != 0;
  };
  if (!changed(bounds_axis)) {
    return !launch_info_.satisfies ||
           launch_info_.satisfies(variant(parameters_of(point)).parameters);
  }
  if (changed(register_axis)) {
    return false;  // the bounds would beat the cap
  }
  const Variant full = variant(without(Effect::assumption, point));
  if (launch_info_.satisfies && !launch_info_.satisfies(full.parameters)) {
    return false;
  }
  const ShapeData shape =
      launch_info_.shape_for ? launch_info_.shape_for(full.parameters) : launch_info_.shape;
  return (shape.block_is_fixed ? shape.block : full.block).count() <=
         full.recipe.wrapper->max_threads;
}

std::vector<Point> Space::builds() const {
  std::vector<Point> all{baseline()};
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    const std::size_t before = dimensions_[d].axis->compiles ? all.size() : 0;
    for (std::size_t i = 0; i < before; ++i) {
      for (Point point = all[i]; ++point[d] < dimensions_[d].values.size();) {
        all.push_back(point);
      }
    }
  }
  std::ranges::stable_sort(all, {}, changes);
  return all;
}

Point Space::keeping(Point point, const std::function<bool(const Dimension&)>& kept) const {
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    point[d] = kept(dimensions_[d]) ? point[d] : 0;
  }
  return point;
}

Point Space::build_of(const Point& point) const {
  return keeping(point, [](const Dimension& dimension) { return dimension.axis->compiles; });
}

Point Space::without(Effect effect, const Point& point) const {
  return keeping(point,
                 [&](const Dimension& dimension) { return dimension.axis->effect != effect; });
}

Point Space::parameters_of(const Point& point) const {
  return keeping(point,
                 [](const Dimension& dimension) { return dimension.axis == &parameter_axis; });
}

Point Space::with_names(Point point, std::size_t dimension, const std::vector<std::string>& names) {
  std::vector<std::string>& values = dimensions_[dimension].values;
  const std::string value = names.empty() ? values.front() : join(names, ",");
  point[dimension] = static_cast<std::uint16_t>(std::ranges::find(values, value) - values.begin());
  if (point[dimension] == values.size()) {
    values.push_back(value);
  }
  return point;
}

std::tuple<std::size_t, std::size_t, std::size_t, std::size_t> Space::complexity(
    const Point& point) const {
  std::size_t names = 0;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (dimensions_[d].axis->effect == Effect::assumption) {
      names += std::ranges::count(dimensions_[d].values.at(point[d]), ',');
    }
  }
  const std::size_t all = changes(point);
  return {all - changes(without(Effect::rounding, point)),
          all - changes(without(Effect::assumption, point)), all, names};
}

Variant Space::variant(const Point& point) const {
  std::vector<ParameterValues::Entry> entries;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (dimensions_[d].axis == &parameter_axis) {
      entries.emplace_back(dimensions_[d].name.substr(1), dimensions_[d].values.at(point[d]));
    }
  }
  Variant variant{.block = launch_info_.block, .parameters = ParameterValues(std::move(entries))};
  variant.recipe = pinned_.recipe_for(variant.parameters);
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (const Axis& axis = *dimensions_[d].axis; &axis != &parameter_axis) {
      axis.apply(axis, dimensions_[d].values.at(point[d]), launch_info_, variant);
    }
  }
  return variant;
}

ShapeData Space::shape_of(const Variant& variant) const {
  if (!launch_info_.shape_for) {
    return launch_info_.shape;
  }
  ShapeData shape = launch_info_.shape_for(variant.parameters);
  check_shape(shape, pinned_.kernel);
  if (is_empty(shape) || !takes_block(shape, variant.block) ||
      shape.block_is_fixed != launch_info_.shape.block_is_fixed) {
    throw ArgumentError("its shape is empty, or does not take the block that the baseline's does");
  }
  return shape;
}

std::int64_t Space::max_blocks(const Variant& variant, const Build& build) const {
  if (variant.waves == 0) {
    return max_grid.x;
  }
  const Geometry full = geometry_for(shape_of(variant), variant.block);
  const int resident =
      occupancy(launch_info_.architecture, build.resources, full.block.count(), full.shared_bytes)
          .blocks;
  return variant.waves * std::max(resident * launch_info_.multiprocessors, 1);
}

Geometry Space::geometry(const Point& point, const Build& build) const {
  const Variant full = variant(point);
  Geometry geometry = geometry_for(shape_of(full), full.block, max_blocks(full, build));
  geometry.carveout = full.carveout;
  return geometry;
}

OutputCheck Space::check_of(const Point& point, const Variant& variant) const {
  // Loose enough to learn what a tolerance would have to be.
  constexpr double surveying_tolerance = 1e-3;
  OutputCheck check{.tolerance = launch_info_.precision > ieee ? launch_info_.precision : 0};
  bool may_reorder = false;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (const Axis* const axis = dimensions_[d].axis; point[d] != 0) {
      may_reorder |= axis == &parameter_axis || axis == &waves_axis ||
                     (axis == &block_axis && launch_info_.shape.max_block != 0);
      check.may_flush |= axis == &ftz_axis || axis == &fast_math_axis;
    }
  }
  if (needs_tolerance(point)) {
    check.tolerance = surveying_tolerance;
  } else if (launch_info_.precision == ieee && may_reorder) {
    check.tolerance = reordering_tolerance;
  }
  std::ranges::transform(variant.guard.values, std::back_inserter(check.folded), &Fold::position);
  return check;
}

Candidate Space::candidate(const Point& point, SharedBuild build) const {
  const Variant full = variant(point);
  const std::int64_t most = max_blocks(full, *build);
  Candidate candidate{std::move(build), geometry_for(shape_of(full), full.block, most), most};
  candidate.geometry.carveout = full.carveout;
  candidate.check = check_of(point, full);
  for (const auto& [name, value] : full.parameters.entries()) {
    candidate.parameters.emplace_back(name, value.text());
  }
  return candidate;
}

CompiledVariant Space::compiled(const Point& point, const Build& build) const {
  CompiledVariant result =
      compiled_variant_of(candidate(point, std::make_shared<const Build>(build)));
  result.guard = variant(point).guard;
  return result;
}

std::string Space::flags(const Point& point) const {
  std::vector<std::string> words;
  words.reserve(dimensions_.size() + pinned_.shown_options.size());
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    words.push_back(
        quote_flag(cat('-', dimensions_[d].name, '=', dimensions_[d].values.at(point[d]))));
  }
  std::ranges::transform(pinned_.shown_options, std::back_inserter(words), quote_flag);
  return join(words, " ");
}

Trial Space::trial(const Point& point, const Build* build) const {
  Trial trial{.flags = flags(point), .block = variant(point).block};
  if (build != nullptr) {
    const Geometry launch = geometry(point, *build);
    trial.block = launch.block;
    trial.resources = build->resources;
    trial.code = build->code;
    trial.occupancy = occupancy(launch_info_.architecture, build->resources, launch.block.count(),
                                launch.shared_bytes)
                          .fraction();
  }
  return trial;
}

std::size_t changes(const Point& point) { return point.size() - std::ranges::count(point, 0); }

}  // namespace hone
