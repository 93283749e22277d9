#pragma once

#include <algorithm>
#include <chrono>
#include <future>
#include <stop_token>

namespace hone {

using Seconds = std::chrono::duration<double>;
using Deadline = std::chrono::steady_clock::time_point;

/// Anything longer than a year counts as a year, so that the clock cannot overflow.
[[nodiscard]] inline Deadline deadline_in(Seconds wait) {
  const Seconds bounded = std::clamp<Seconds>(wait, Seconds(0), std::chrono::years(1));
  return std::chrono::steady_clock::now() + std::chrono::duration_cast<Deadline::duration>(bounded);
}

[[nodiscard]] inline Seconds time_left(Deadline deadline) {
  return deadline - std::chrono::steady_clock::now();
}

/// How often a wait looks for a cancel. A program that exits waits for that.
inline constexpr Seconds cancel_period{0.002};

/// How long a wait may last.
struct Patience {
  Deadline deadline = Deadline::max();
  std::stop_token cancel{};

  [[nodiscard]] bool is_cancelled() const { return cancel.stop_requested(); }
  [[nodiscard]] bool is_over() const { return is_cancelled() || time_left(deadline) <= Seconds(0); }

  /// Waits for a future. False if it is over first.
  [[nodiscard]] bool sees_ready(const auto& future) const {
    while (future.wait_for(cancel_period) == std::future_status::timeout) {
      if (is_over()) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace hone
