// A TuningMachine's way from a final plan to one with another specialisation.
#include <algorithm>

#include "support/text.hpp"
#include "support/trace.hpp"
#include "tuning/machine.hpp"

namespace hone {
namespace {

/// A run that found its choice in the cache was promised no slowdown. So it starts a tuning only
/// once its misses have lost about as much time as that will take from it.
double misses_worth_a_tuning(const Choice& choice) {
  constexpr double cost_us = 5e5;
  if (choice.report.outcome != Outcome::cached) {
    return 0;
  }
  double loss_us = 0.02 * choice.report.general.time_us.value_or(0);
  for (const Specialisation& specialisation : choice.specialisations) {
    const Report& report = specialisation.report;
    loss_us =
        std::max(loss_us, report.general.time_us.value_or(0) - report.winner.time_us.value_or(0));
  }
  return loss_us > 0 ? cost_us / loss_us : 0;
}

}  // namespace

TuningMachine::Dispatch TuningMachine::after_miss(const Dispatch& missed, const Request& request,
                                                  Trigger trigger) {
  // A launch has the general winner to go on with, so it does not wait for another's tuning.
  if (const auto lock = trigger == Trigger::tune ? std::unique_lock(mutex_)
                                                 : std::unique_lock(mutex_, std::try_to_lock);
      lock && is_watching() && see_to_job(request, trigger) && state() == State::watching) {
    watch(request, trigger);
  }
  const Plan* const newer = final_plan_.load(std::memory_order_acquire);
  return newer == missed.plan || newer == nullptr ? missed
                                                  : Dispatch{newer, newer->select(request)};
}

void TuningMachine::watch(const Request& request, Trigger trigger) {
  const Plan& watched = *plan();
  const bool is_due =
      watcher_.note_miss(kernel_.signature, request, misses_worth_a_tuning(watched.choice()));
  // No launch waits for a specialisation, and trials in place cannot run beside launches.
  const auto may_start = [&] {
    return engine().settings().isolation == Isolation::process &&
           !engine().background().is_busy() && !schedule_.is_kept_waiting_by(request.shape.stream);
  };
  if ((trigger == Trigger::tune || (is_due && may_start())) && !watcher_.has_given_up() &&
      watched.is_miss(watched.select(request)) && !cuda::is_capturing(request.shape.stream)) {
    const bool was_tried = specialise(attempt_for(request), trigger);
    schedule_.await_idle_stream(!was_tried);
    if (was_tried) {
      watcher_.note_attempt();
    }
  }
  if (state() == State::watching && watcher_.has_given_up()) {
    enter(State::settled);
  }
}

bool TuningMachine::specialise(Attempt attempt, Trigger trigger) {
  const TraceRange range(cat("specialise ", kernel_.name()));
  const Choice& so_far = plan()->choice();
  std::vector<Word> changing = watcher_.changing();
  if (so_far.gains_nothing_without == changing) {
    return true;
  }
  Goal goal = specialisation_goal(so_far, attempt.request().passed,
                                  plan()->modules().steady_bytes(), std::move(changing));
  try {
    if (trigger == Trigger::launch) {
      begin_job(attempt.start_specialising(std::move(goal)));
    } else {
      const Space space = attempt.make_space();
      settle(attempt.load(space.size() == 1 ? attempt.tuner().pin(space, goal)
                                            : attempt.tune(space, goal)));
    }
  } catch (const Error& error) {
    engine().log().debug(cat(kernel_.name(), ": the general winner stays, since ", error.what()));
    const auto* const declined = dynamic_cast<const Declined*>(&error);
    return declined == nullptr || declined->until() != Declined::Until::idle_stream;
  }
  return true;
}

}  // namespace hone
