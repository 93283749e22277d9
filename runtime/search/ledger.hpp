#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "search/seams.hpp"
#include "space/space.hpp"

namespace hone {

/// One machine code at one launch shape, and how it did.
struct Result {
  Candidate candidate;
  Measurement measurement;
  Point point;  ///< the one that stands for it in the report

  [[nodiscard]] bool ok() const { return measurement.status == Status::ok; }
  [[nodiscard]] double time_us() const { return median(measurement.times_us); }
};

/// All that one tuning has built and measured, so that nothing is done twice.
class Ledger {
 public:
  Ledger(const Space& space, Builder& builder, Measurer& measurer, const Clock& clock);

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] double seconds() const { return clock_.seconds(); }

  /// Starts the point's compile, unless that has been done.
  void request(const Point& point);
  [[nodiscard]] std::size_t pending() const { return pending_; }
  /// Whether a request now would start at once, or follow straight on a compile that is running.
  [[nodiscard]] bool has_room() const { return pending_ < 2 * builder_.capacity(); }
  /// Takes in one compile, waiting at most until then, and gives its point.
  std::optional<Point> collect(double until);

  /// Must come before any evaluation.
  Reference prepare();
  /// Null if its compile has not ended by then.
  Result* evaluate(const Point& point, double until);
  /// Adds one time to `times`, or marks the result as failed.
  void time(Result& result, std::vector<double>& times);

  [[nodiscard]] Result& baseline() { return results_.front(); }
  /// Those that passed, fastest first.
  [[nodiscard]] std::vector<Result*> ranking();
  /// How many ran on the GPU.
  [[nodiscard]] int timed() const { return timed_; }
  /// The mean time that one of them took.
  [[nodiscard]] double seconds_per_trial() const { return trial_seconds_ / std::max(timed_, 1); }

  [[nodiscard]] Trial trial(const Point& point) const;
  /// The baseline first.
  [[nodiscard]] std::vector<Trial> trials() const;

 private:
  Result& measure(const Point& point, const Built& built);
  [[nodiscard]] static std::string identity(const Candidate& candidate);

  const Space& space_;
  Builder& builder_;
  Measurer& measurer_;
  const Clock& clock_;
  std::vector<Point> tickets_;
  std::map<Point, std::optional<Built>> builds_;
  std::size_t pending_ = 0;
  std::deque<Result> results_;
  std::map<std::string, Result*> by_identity_;
  std::map<Point, Result*> by_point_;
  std::vector<Point> order_;
  double best_us_ = 0;
  int timed_ = 0;
  double trial_seconds_ = 0;
};

}  // namespace hone
