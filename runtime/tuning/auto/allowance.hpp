#pragma once

#include <atomic>
#include <stop_token>

#include "support/deadline.hpp"

namespace hone {

/// Since libhone was loaded, which under `hone nvcc` is when the program started.
[[nodiscard]] Seconds time_running();

/// How much of this run's time tuning may still take from the application. A long run earns a share
/// of its time. A short one has a fixed sum, and its trials must be over before it is. Thread-safe.
class Allowance {
 public:
  /// Without a limit it only keeps count. `usual_run` is how long the program has lately run for at
  /// least, or 0.
  explicit Allowance(bool has_limit, Seconds usual_run = {})
      : has_limit_(has_limit), usual_run_(usual_run) {}

  [[nodiscard]] bool covers(Seconds cost) const;
  /// The same, if the run is also likely to outlast a trial worker that starts now.
  [[nodiscard]] bool covers_worker(Seconds cost) const;
  /// Whether one more kernel or size class may be looked after.
  [[nodiscard]] bool covers_bookkeeping() const;
  [[nodiscard]] bool is_long_run() const;
  /// Until when a trial worker may live.
  [[nodiscard]] Deadline end_of_trials() const;
  /// Waits until it covers that. False if a stop is requested first, or if the run is too short.
  [[nodiscard]] bool await(Seconds cost, const std::stop_token& cancel) const;

  void spend(Seconds cost) { spent_ += cost.count(); }
  /// On counting kernels, finding their choices and loading those.
  void spend_on_bookkeeping(Seconds cost) {
    spend(cost);
    on_bookkeeping_ += cost.count();
  }
  /// For time that the user has asked to have spent, which is to cost other kernels nothing.
  void forgive(Seconds cost) { forgiven_ += cost.count(); }
  void earn(Seconds saving) { saved_ += saving.count(); }

  [[nodiscard]] Seconds spent() const { return Seconds(spent_); }
  [[nodiscard]] Seconds saved() const { return Seconds(saved_); }

 private:
  /// With something set aside for a worker that is still there at the exit.
  [[nodiscard]] Seconds earned() const;

  bool has_limit_;
  Seconds usual_run_;
  std::atomic<double> spent_ = 0;
  std::atomic<double> on_bookkeeping_ = 0;
  std::atomic<double> forgiven_ = 0;
  std::atomic<double> saved_ = 0;
};

}  // namespace hone
