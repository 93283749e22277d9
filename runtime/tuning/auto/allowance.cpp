#include "tuning/auto/allowance.hpp"

#include <condition_variable>
#include <mutex>

namespace hone {
namespace {

// No run is to take both 3% and 50 ms longer. The rest of each is for what is not counted.
constexpr double share_of_run = 0.02;
constexpr Seconds least_allowance{0.035};
// Savings are estimates, and a run that has a winner should also end sooner.
constexpr double share_of_savings = 0.5;

const Deadline library_loaded = std::chrono::steady_clock::now();

}  // namespace

// A run may end at any moment, so only the time that has passed counts.
bool Allowance::covers(Seconds cost) const {
  const Seconds granted = std::max(least_allowance, share_of_run * -time_left(library_loaded));
  return !has_limit_ || spent() + cost <= granted + share_of_savings * saved();
}

bool Allowance::await(Seconds cost, const std::stop_token& cancel) const {
  std::mutex mutex;
  std::condition_variable_any stopped;
  for (std::unique_lock lock(mutex); !cancel.stop_requested() && !covers(cost);) {
    stopped.wait_for(lock, cancel, std::chrono::milliseconds(20), [] { return false; });
  }
  return !cancel.stop_requested();
}

}  // namespace hone
