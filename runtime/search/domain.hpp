#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// What the explorer knows of a space and of the world: no more than numbers.
namespace hone {

/// A variant, as an index into each dimension's values. All zeros is the baseline.
using Point = std::vector<std::uint16_t>;

struct Domain {
  struct Dimension {
    /// A number for each value, in no particular order; NaN for one that is no number.
    std::vector<double> values;
    bool compiles = true;  ///< or else a change here needs no new build
    bool assumes = false;  ///< any value but the first holds only for this call
    /// What a time is multiplied by for any value but the first.
    double handicap = 1;
  };

  std::vector<Dimension> dimensions;
  /// Null allows every point.
  std::function<bool(const Point&)> allows;
  /// Every allowed point, where they are known without a search; then the baseline may be absent.
  std::vector<Point> listed;
  /// Good guesses, to be tried first.
  std::vector<Point> hints;
};

/// Builds and times points. Points that differ only where no compile is needed share a build.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Starts the point's build, unless that has been done.
  virtual void request(const Point& point) = 0;
  /// How many builds can run at once.
  [[nodiscard]] virtual std::size_t capacity() const = 0;
  /// Builds that have been requested and not collected.
  [[nodiscard]] virtual std::size_t pending() const = 0;
  /// Takes in one build, waiting at most until then. Its point is zero where no compile is needed.
  virtual std::optional<Point> collect(double until) = 0;
  /// Of a collected build, or the baseline's: equal for builds that run alike, empty if it failed.
  [[nodiscard]] virtual std::string code(const Point& point) const = 0;
  /// The time of a point whose build has been collected; nothing if it failed. It costs nothing
  /// for a code that has had that launch.
  virtual std::optional<double> time(const Point& point) = 0;
  /// Since the tuning began.
  [[nodiscard]] virtual double seconds() const = 0;

  /// How many timings can run at once.
  [[nodiscard]] virtual std::size_t lanes() const { return 1; }
  /// Says that the point's time is likely to be asked for, so that a spare lane may start on it.
  virtual void prefetch(const Point& /*point*/) {}
};

}  // namespace hone
