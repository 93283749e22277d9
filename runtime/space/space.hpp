#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "space/axis.hpp"
#include "space/pins.hpp"

namespace hone {

/// A kernel, with all that the user has fixed.
struct Pinned {
  std::string kernel;
  Pins pins;
  /// The options that a log line must repeat, since they did not come from the program's code.
  std::vector<std::string> shown_options;

  [[nodiscard]] Recipe baseline_recipe() const;
};

/// A variant, as an index into each dimension's values. All zeros is the baseline.
using Point = std::vector<std::uint16_t>;

struct Dimension {
  const Axis* axis = nullptr;
  std::vector<std::string> values;  ///< the baseline's first
};

/// The variants of one kernel for one size class. It lists the axes' values, not their product.
class Space {
 public:
  /// `situation.block` is worked out here. Throws ArgumentError if the baseline cannot launch.
  Space(Pinned pinned, Situation situation);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  [[nodiscard]] const Situation& situation() const { return situation_; }
  /// Why axes were left out.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Pins that could not be obeyed.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] Point baseline() const { return Point(dimensions_.size()); }
  [[nodiscard]] double size() const;

  /// Every point that differs from the baseline only in axes that need a compile, or only in ones
  /// that do not. The baseline is first, and those with fewer changes come sooner.
  [[nodiscard]] std::vector<Point> points(bool compiled) const;
  /// The point with the baseline's launch, which has the same build.
  [[nodiscard]] Point build_of(Point point) const;

  [[nodiscard]] Recipe recipe(const Point& point) const { return variant(point).recipe; }
  [[nodiscard]] Geometry geometry(const Point& point) const;
  /// As HONE_FLAGS takes them.
  [[nodiscard]] std::string flags(const Point& point) const;
  /// An untimed Trial, with what the build shows.
  [[nodiscard]] Trial trial(const Point& point, const Build* build) const;

  /// Keeps to the baseline's value on every axis that can change results.
  void keep_results();

 private:
  [[nodiscard]] Variant variant(const Point& point) const;
  void settle_block();
  void add_dimension(const Axis& axis);

  Pinned pinned_;
  Situation situation_;
  std::vector<Dimension> dimensions_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

/// How many values are not the baseline's.
[[nodiscard]] std::size_t changes(const Point& point);

}  // namespace hone
