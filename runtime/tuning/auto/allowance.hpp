#pragma once

#include <atomic>
#include <stop_token>

#include "support/deadline.hpp"

namespace hone {

/// How much of this run's time tuning may still take from the application. Thread-safe.
class Allowance {
 public:
  /// Without a limit it only keeps count.
  explicit Allowance(bool has_limit) : has_limit_(has_limit) {}

  [[nodiscard]] bool covers(Seconds cost) const;
  /// Waits until it does. False if a stop is requested first.
  [[nodiscard]] bool await(Seconds cost, const std::stop_token& cancel) const;

  void spend(Seconds cost) { spent_ += cost.count(); }
  void earn(Seconds saving) { saved_ += saving.count(); }

  [[nodiscard]] Seconds spent() const { return Seconds(spent_); }
  [[nodiscard]] Seconds saved() const { return Seconds(saved_); }

 private:
  bool has_limit_;
  std::atomic<double> spent_ = 0;
  std::atomic<double> saved_ = 0;
};

}  // namespace hone
