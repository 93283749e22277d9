#include "tuning/auto/allowance.hpp"

#include <condition_variable>
#include <mutex>

namespace hone {
namespace {

// No run is to take both 3% and 50 ms longer. The rest of each is for what is not counted.
constexpr double share_of_run = 0.02;
constexpr Seconds sum_for_short_run{0.035};
// Beyond that, so that trials which use it all up keep no kernel from its winner.
constexpr Seconds sum_for_bookkeeping{0.005};
// Savings are estimates, and a run that has a winner should also end sooner.
constexpr double share_of_savings = 0.5;
// The driver ends one context at a time, so the program's exit waits for a worker's.
constexpr Seconds exit_cost{0.035};
constexpr Seconds worker_start{0.35};
constexpr Seconds worker_end{0.12};

const Deadline library_loaded = std::chrono::steady_clock::now();

}  // namespace

Seconds time_running() { return -time_left(library_loaded); }

// A run may end at any moment, so only the time that has passed counts.
Seconds Allowance::earned() const {
  return share_of_run * time_running() + share_of_savings * saved() - exit_cost;
}

bool Allowance::is_long_run() const { return !has_limit_ || earned() >= sum_for_short_run; }

bool Allowance::covers(Seconds cost) const {
  return !has_limit_ ||
         spent() - Seconds(forgiven_) + cost <= std::max(sum_for_short_run, earned());
}

bool Allowance::covers_bookkeeping() const {
  return Seconds(on_bookkeeping_) < sum_for_bookkeeping || covers(-sum_for_bookkeeping);
}

Deadline Allowance::end_of_trials() const {
  return is_long_run() ? Deadline::max() : deadline_in(usual_run_ - time_running() - worker_end);
}

bool Allowance::covers_worker(Seconds cost) const {
  return covers(cost) && time_left(end_of_trials()) > worker_start;
}

bool Allowance::await(Seconds cost, const std::stop_token& cancel) const {
  std::mutex mutex;
  std::condition_variable_any stopped;
  for (std::unique_lock lock(mutex); !cancel.stop_requested() && !covers(cost) && is_long_run();) {
    stopped.wait_for(lock, cancel, std::chrono::milliseconds(20), [] { return false; });
  }
  return !cancel.stop_requested() && covers(cost);
}

}  // namespace hone
