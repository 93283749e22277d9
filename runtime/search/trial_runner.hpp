#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "search/domain.hpp"
#include "search/prefetcher.hpp"

namespace hone {

/// One machine code at one launch shape, and how it did.
struct Result {
  Candidate candidate;
  Measurement measurement;
  Point point;  ///< the simplest that gives it
  /// It is the code of a point with every pinned assumption, even if `point` does without some.
  bool obeys_pins = false;

  [[nodiscard]] bool ok() const { return measurement.status == Status::ok; }
  [[nodiscard]] double time_us() const { return median(measurement.times_us); }
};

/// All that one tuning has built and measured, so that nothing is done twice.
class TrialRunner final : public Evaluator {
 public:
  TrialRunner(Space& space, Builder& builder, Measurer& measurer, const Clock& clock);

  [[nodiscard]] Space& space() { return space_; }

  void request(const Point& point) override;
  [[nodiscard]] std::size_t capacity() const override { return builder_.capacity(); }
  [[nodiscard]] std::size_t pending() const override { return pending_; }
  std::optional<Point> collect(double until) override;
  [[nodiscard]] std::string code(const Point& point) const override;
  std::optional<double> time(const Point& point) override;
  [[nodiscard]] double seconds() const override { return clock_.seconds(); }
  [[nodiscard]] std::size_t lanes() const override { return measurer_.lanes(); }
  void prefetch(const Point& point) override;

  /// Whether a compile that may not be needed would hold up nothing.
  [[nodiscard]] bool has_idle_workers(double until) const {
    return pending() < capacity() && seconds() < until;
  }
  [[nodiscard]] bool has_requested(const Point& point) const {
    return builds_.contains(space_.build_of(point));
  }
  /// Lets a new search ask for the same builds again.
  void forget_requests(double until);
  /// Must come before any evaluation.
  Reference prepare();
  /// Null if its compile has not ended by then, or has failed.
  SharedBuild build(const Point& point, double until);
  /// Null if its compile has not ended by then.
  Result* evaluate(const Point& point, double until);
  /// Adds one time to `times`, or marks the result as failed.
  void time_again(Result& result, std::vector<double>& times);
  /// As Measurer::confirm. False if it has failed, now or before.
  bool confirm(Result& result);

  [[nodiscard]] Result& baseline() { return results_.front(); }
  /// Those that passed, fastest first.
  [[nodiscard]] std::vector<Result*> ranking();
  /// How many ran on the GPU.
  [[nodiscard]] int timed() const { return timed_; }
  /// Whether any variant has turned out to repeat another.
  [[nodiscard]] bool has_duplicates() const { return by_point_.size() > results_.size(); }
  [[nodiscard]] double waiting_seconds() const { return waiting_seconds_; }
  [[nodiscard]] double trial_seconds() const { return trial_seconds_; }

  [[nodiscard]] Trial trial(const Point& point) const;
  /// The baseline first. Of the points that repeat another, it has one for each build.
  [[nodiscard]] std::vector<Trial> trials() const;

 private:
  const std::optional<Built>& await(const Point& point, double until);
  Result& measure(const Point& point, const Built& built);
  /// Whether it has a tolerance only since its launch may reorder sums.
  [[nodiscard]] bool is_lenient_for_launch(const Result& result) const;
  void check_launch(Result& result);
  Result& reject(const Point& point, Candidate candidate, Status status, std::string note);

  Space& space_;
  Builder& builder_;
  Measurer& measurer_;
  const Clock& clock_;
  std::vector<Point> tickets_;
  Prefetcher prefetcher_{space_, builder_, measurer_, tickets_};
  std::map<Point, std::optional<Built>> builds_;
  std::size_t pending_ = 0;
  std::deque<Result> results_;
  std::map<std::string, Result*> by_identity_;
  std::map<Point, Result*> by_point_;
  std::vector<Point> order_;
  double best_general_us_ = 0;
  double best_us_ = 0;  ///< of those that may win
  double best_of_all_us_ = 0;
  bool hides_fusion_ = false;
  int timed_ = 0;
  double waiting_seconds_ = 0;
  double trial_seconds_ = 0;
};

}  // namespace hone
