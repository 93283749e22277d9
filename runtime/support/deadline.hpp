#pragma once

#include <algorithm>
#include <chrono>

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

}  // namespace hone
