#pragma once

#include <array>
#include <deque>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "search/lattice.hpp"

namespace hone::search {

/// All points, or those that assume nothing.
enum class Scope : std::uint8_t { any, general };

inline constexpr double failure = std::numeric_limits<double>::infinity();

struct Sample {
  Point point;
  double time = failure;  ///< with the point's handicap
};

/// The search's only way to the Evaluator: what it has asked for, what came back, and the cost.
class History {
 public:
  struct Code {
    std::vector<Point> builds;
    std::set<Point> launches;  ///< that it has had
    Sample best;
  };

  struct Build {
    enum class State : std::uint8_t { unasked, pending, ready, failed };

    State state = State::unasked;
    Code* code = nullptr;
    std::vector<Point> wanted;  ///< to be timed once it is ready
  };

  /// Makes at most `max_evaluations` calls of time(), unless that is zero.
  History(const Lattice& lattice, Evaluator& evaluator, std::size_t max_evaluations);

  /// The reference lasts as long as the history.
  const Build& build(const Point& point) { return entry(point); }
  /// Requests the point's build if need be. The point falls due when that is ready.
  void want(const Point& point);
  /// As Evaluator::prefetch, for a point whose time is not known.
  void prefetch(const Point& point);
  [[nodiscard]] std::size_t lanes() const { return evaluator_.lanes(); }
  /// Notes the baseline, which has needed no request.
  void begin();
  /// Takes in one build, and gives its point.
  std::optional<Point> collect(double until);
  /// Times the point that has been due longest. False if none is.
  bool time_due();
  /// Does nothing unless the point is allowed, its build is ready, and it has not been asked for.
  void time(const Point& point);
  /// Asks for the best times under each build that shares their code, which costs nothing.
  void credit_duplicates();

  [[nodiscard]] bool asked(const Point& point) const { return asked_.contains(point); }
  /// As in its Sample; `failure` if it has not been asked for.
  [[nodiscard]] double time_of(const Point& point) const;
  /// Whether the point's code has had its launch.
  [[nodiscard]] bool known(const Point& point);
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] const Sample& best(Scope scope) const {
    return best_[static_cast<std::size_t>(scope)];
  }
  /// The best point of each of the fastest codes.
  [[nodiscard]] std::vector<Point> leaders(Scope scope, std::size_t count);
  /// A point for each pending build.
  [[nodiscard]] const std::vector<Point>& pending() const { return pending_; }

  [[nodiscard]] std::size_t builds() const { return collected_; }
  [[nodiscard]] std::size_t codes() const { return codes_.size(); }
  /// Those that were not free.
  [[nodiscard]] std::size_t timings() const { return timings_; }
  [[nodiscard]] bool spent() const { return limit_ != 0 && calls_ >= limit_; }
  [[nodiscard]] double seconds_per_timing() const;
  /// The wait for a build, which is nothing while the compile workers keep ahead of the timings.
  [[nodiscard]] double seconds_per_build() const;

 private:
  Build& entry(const Point& point) { return builds_[lattice_.only(Part::build, point)]; }
  void settle(const Point& point);

  const Lattice& lattice_;
  Evaluator& evaluator_;
  std::size_t limit_;
  std::map<Point, Build> builds_;
  std::map<std::string, Code> codes_;
  std::map<Point, double> asked_;
  std::vector<Point> pending_;
  std::deque<Point> due_;
  std::vector<Sample> samples_;
  std::array<Sample, 2> best_;
  std::size_t collected_ = 0;
  std::size_t calls_ = 0;
  std::size_t timings_ = 0;
  double timing_seconds_ = 0;
  double waiting_seconds_ = 0;
};

}  // namespace hone::search
