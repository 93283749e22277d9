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
  const auto has_changed = [&](std::string_view name) {
    const auto found = std::ranges::find(dimensions_, name, &Dimension::name);
    return found != dimensions_.end() && point[found - dimensions_.begin()] != 0;
  };
  bool depends_on_launch = false;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (const Axis& axis = *dimensions_[d].axis; point[d] != 0) {
      if (!axis.overrides.empty() && has_changed(axis.overrides)) {
        return false;
      }
      depends_on_launch |= axis.admits != nullptr || dimensions_[d].guards_shape;
    }
  }
  if (launch_info_.satisfies && !launch_info_.satisfies(parameter_values(point))) {
    return false;
  }
  if (!depends_on_launch) {
    return true;
  }
  // The search asks this of thousands of points, which differ little in what counts here.
  const Point essence = keeping(point, [](const Dimension& dimension) {
    return !dimension.axis->compiles() || dimension.axis == &parameter_axis ||
           dimension.guards_shape || dimension.axis->admits != nullptr;
  });
  auto known = fits_.find(essence);
  if (known == fits_.end()) {
    known = fits_.emplace(essence, fits_launch(essence)).first;
  }
  return known->second;
}

bool Space::fits_launch(const Point& point) const {
  const Variant made = variant(point);
  const ShapeData shape =
      launch_info_.shape_for ? launch_info_.shape_for(made.parameters) : launch_info_.shape;
  const LaunchRule rule = rule_of(made, shape, *launch_info_.baseline);
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (const Axis& axis = *dimensions_[d].axis;
        axis.admits != nullptr && point[d] != 0 && !axis.admits(made, geometry_of(rule, shape))) {
      return false;
    }
  }
  return holds_for_shape(made.guard, rule, shape);
}

std::vector<Point> Space::builds() const {
  std::vector<Point> all{baseline()};
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    const std::size_t before = dimensions_[d].axis->compiles() ? all.size() : 0;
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
  return keeping(point, [](const Dimension& dimension) { return dimension.axis->compiles(); });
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
    if (dimensions_[d].axis->is_list) {
      names += std::ranges::count(dimensions_[d].values.at(point[d]), ',');
    }
  }
  const std::size_t all = changes(point);
  return {all - changes(without(Effect::rounding, point)),
          all - changes(without(Effect::assumption, point)), all, names};
}

ParameterValues Space::parameter_values(const Point& point) const {
  std::vector<ParameterValues::Entry> entries;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (dimensions_[d].axis == &parameter_axis) {
      entries.emplace_back(dimensions_[d].name.substr(1), dimensions_[d].values.at(point[d]));
    }
  }
  return ParameterValues(std::move(entries));
}

Variant Space::variant(const Point& point) const {
  Variant variant{.launch = {.block = launch_info_.block}, .parameters = parameter_values(point)};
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
  if (is_empty(shape) || !takes_block(shape, variant.launch.block) ||
      shape.block_is_fixed != launch_info_.shape.block_is_fixed) {
    throw ArgumentError("its shape is empty, or does not take the block that the baseline's does");
  }
  return shape;
}

LaunchRule Space::rule_of(const Variant& variant, const ShapeData& shape,
                          const Build& build) const {
  LaunchRule rule = variant.launch;
  rule.block = shape.block_is_fixed ? shape.block : rule.block;
  if (variant.waves != 0) {
    const Geometry full = geometry_of(rule, shape);
    const int resident =
        occupancy(launch_info_.architecture, build.resources, full.block.count(), full.shared_bytes)
            .blocks;
    rule.max_blocks = variant.waves * std::max(resident * launch_info_.multiprocessors, 1);
  }
  return rule;
}

Geometry Space::geometry(const Point& point, const Build& build) const {
  const Variant full = variant(point);
  const ShapeData shape = shape_of(full);
  return geometry_of(rule_of(full, shape, build), shape);
}

OutputCheck Space::check_of(const Point& point, const Variant& variant) const {
  // Loose enough to learn what a tolerance would have to be.
  constexpr double surveying_tolerance = 1e-3;
  constexpr int runs_against_races = 4;
  OutputCheck check{.tolerance = launch_info_.precision > ieee ? launch_info_.precision : 0};
  bool may_reorder = false;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    if (const Axis* const axis = dimensions_[d].axis; point[d] != 0) {
      may_reorder |= axis->may_reorder != nullptr && axis->may_reorder(launch_info_);
      check.may_flush |= axis->may_flush;
      check.runs = axis->may_race ? runs_against_races : check.runs;
    }
  }
  if (needs_tolerance(point)) {
    check.tolerance = surveying_tolerance;
  } else if (launch_info_.precision == ieee && may_reorder) {
    check.tolerance = reordering_tolerance;
  }
  for (const auto* folds : {&variant.guard.values, &variant.guard.members}) {
    std::ranges::transform(*folds, std::back_inserter(check.folded), &Fold::position);
  }
  check.constants = variant.guard.constants;
  return check;
}

Candidate Space::candidate(const Point& point, SharedBuild build) const {
  const Variant full = variant(point);
  const ShapeData shape = shape_of(full);
  const LaunchRule rule = rule_of(full, shape, *build);
  if (!holds_for_shape(full.guard, rule, shape)) {
    throw ArgumentError("its shape is not the one that the variant assumes");
  }
  Candidate candidate{.build = std::move(build),
                      .geometry = geometry_of(rule, shape),
                      .launch = rule,
                      .guard = full.guard,
                      .check = check_of(point, full)};
  for (const auto& [name, value] : full.parameters.entries()) {
    candidate.parameters.emplace_back(name, value.text());
  }
  return candidate;
}

CompiledVariant Space::compiled(const Point& point, const Build& build) const {
  CompiledVariant made =
      compiled_variant_of(candidate(point, std::make_shared<const Build>(build)));
  made.recipe = recipe(point);
  return made;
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
  Trial trial{.flags = flags(point), .block = variant(point).launch.block};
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
