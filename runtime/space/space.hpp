#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "model/choice.hpp"
#include "model/measurement.hpp"
#include "space/pinned.hpp"

namespace hone {

/// A variant, as an index into each dimension's values. All zeros is the baseline.
using Point = std::vector<std::uint16_t>;

struct Dimension {
  const Axis* axis = nullptr;
  std::string name;                 ///< as in -name=value; "DTILE" for the user's TILE
  std::vector<std::string> values;  ///< the baseline's first
  /// A pinned assumption. It keeps the plain value too, for the launches whose guard fails.
  bool is_forced = false;
  bool guards_shape = false;  ///< a variant that changes it may assume a block or a grid
};

/// The variants of one kernel for one call. It lists the axes' values, not their product. Even
/// its const methods are for one thread at a time.
class Space {
 public:
  /// `launch_info.block` is worked out here. Throws ArgumentError if the baseline cannot launch.
  Space(Pinned pinned, LaunchInfo launch_info);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  [[nodiscard]] const LaunchInfo& launch_info() const { return launch_info_; }
  /// Why axes were left out.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Pins that could not be obeyed.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] Point baseline() const { return Point(dimensions_.size()); }
  /// The baseline with the pinned assumptions.
  [[nodiscard]] Point forced() const;
  /// How many variants there are to choose from, before constraints.
  [[nodiscard]] double size() const;
  [[nodiscard]] bool allows(const Point& point) const;

  /// Every point that differs from the baseline only in axes that need a compile, simplest first.
  [[nodiscard]] std::vector<Point> builds() const;
  /// The point with the baseline's launch, which has the same build.
  [[nodiscard]] Point build_of(const Point& point) const;
  /// The point with the baseline's value on every axis of that effect.
  [[nodiscard]] Point without(Effect effect, const Point& point) const;
  /// The baseline with the point's user parameters.
  [[nodiscard]] Point parameters_of(const Point& point) const;
  /// The point with another list for an axis of lists, which becomes one of its values.
  [[nodiscard]] Point with_names(Point point, std::size_t dimension,
                                 const std::vector<std::string>& names);

  [[nodiscard]] bool assumes(const Point& point) const {
    return without(Effect::assumption, point) != point;
  }
  /// Whether it has a maths flag that the precision keeps from winning.
  [[nodiscard]] bool needs_tolerance(const Point& point) const {
    return launch_info_.precision <= ieee && without(Effect::rounding, point) != point;
  }
  /// Less is better: relaxed flags, then assumptions, then changes of any kind, then names assumed.
  [[nodiscard]] std::tuple<std::size_t, std::size_t, std::size_t, std::size_t> complexity(
      const Point& point) const;

  [[nodiscard]] Variant variant(const Point& point) const;
  [[nodiscard]] Recipe recipe(const Point& point) const { return variant(point).recipe; }
  /// Throws ArgumentError if the user's shape for it is none that can be launched.
  [[nodiscard]] Geometry geometry(const Point& point, const Build& build) const;
  /// Throws as well if the launch is not the one that it assumes.
  [[nodiscard]] Candidate candidate(const Point& point, SharedBuild build) const;
  [[nodiscard]] CompiledVariant compiled(const Point& point, const Build& build) const;
  /// As HONE_FLAGS takes them.
  [[nodiscard]] std::string flags(const Point& point) const;
  /// An untimed Trial, with what the build shows.
  [[nodiscard]] Trial trial(const Point& point, const Build* build) const;

  /// Takes the build of recipe(baseline()), where passes make that another than it was given.
  void set_baseline(SharedBuild build) { launch_info_.baseline = std::move(build); }
  /// Keeps to the baseline's value on the axes of that effect. False if it did already.
  bool leave_out(Effect effect);
  /// Whether the user's parameters have values to choose from.
  [[nodiscard]] bool has_parameters() const;

  /// As the function of that name.
  void tabulate_functions();

 private:
  [[nodiscard]] Point keeping(Point point, const std::function<bool(const Dimension&)>& kept) const;
  [[nodiscard]] bool fits_launch(const Point& point) const;
  [[nodiscard]] ShapeData shape_of(const Variant& variant) const;
  [[nodiscard]] ParameterValues parameter_values(const Point& point) const;
  [[nodiscard]] LaunchRule rule_of(const Variant& variant, const ShapeData& shape,
                                   const Build& build) const;
  [[nodiscard]] OutputCheck check_of(const Point& point, const Variant& variant) const;
  /// The baseline's value for each axis that works it out.
  [[nodiscard]] std::map<const Axis*, std::string> settle();
  void add_dimension(const Axis& axis, std::string first);
  void force(Dimension& dimension, const std::string& pin);
  void add_parameter(const UserParameter& parameter);
  void find_shape_guards();
  void drop_pins_that_do_not_fit();

  Pinned pinned_;
  LaunchInfo launch_info_;
  std::vector<Dimension> dimensions_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  mutable std::map<Point, bool> fits_;  ///< what fits_launch() has said
};

/// Replaces the LaunchInfo's functions with tables of their answers, so that it no longer calls the
/// application. Throws Declined if the user's parameters have too many combinations.
void tabulate_functions(LaunchInfo& launch_info, const std::vector<UserParameter>& parameters);

/// What stands for the axis in a user parameter's Dimension.
extern const Axis parameter_axis;

/// How many values are not the baseline's.
[[nodiscard]] std::size_t changes(const Point& point);

}  // namespace hone
