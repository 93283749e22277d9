#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "dispatch/shortcut.hpp"
#include "tuning/class_quota.hpp"
#include "tuning/schedule.hpp"
#include "tuning/steps/attempt.hpp"

namespace hone {

/// Takes one size class of one kernel in one context from its first launch to its final choice.
/// Thread-safe. A call throws only where not even the baseline can run.
class TuningMachine {
 public:
  /// machine.cpp lists the moves between them.
  enum class State : std::uint8_t {
    cold,          ///< no plan yet
    aside,         ///< no plan, as the stream is too busy for a load; a side context launches
    provisional,   ///< a plan is in force, and a later launch will try for a better one
    tuning,        ///< a plan is in force, and a background job searches for a better one
    settled,       ///< the plan is final
    watching,      ///< final too, but launches that fail its guards may earn a specialisation
    specialising,  ///< a background job searches for that specialisation
  };

  /// What a call is to launch. With no plan, the machine has made the launch itself.
  struct Dispatch {
    const Plan* plan = nullptr;
    Plan::Selection selection{};
  };

  TuningMachine(const KernelRef& kernel, Modules& modules, const SizeClass& sizes,
                ClassQuota& quota, bool was_retuned);

  [[nodiscard]] bool serves(std::uint64_t context, const SizeClass& sizes) const {
    return context_ == context && sizes_ == sizes;
  }

  /// Once the plan is final and its guards hold, this takes no lock and allocates nothing.
  [[nodiscard]] Dispatch dispatch(const Request& request, Trigger trigger) {
    const Plan* plan = final_plan_.load(std::memory_order_acquire);
    if (plan == nullptr) {
      plan = advance(request, trigger);
    }
    if (plan == nullptr) {
      return {};
    }
    const Dispatch first{plan, plan->select(request)};
    return plan->is_miss(first.selection) && is_watching() ? after_miss(first, request, trigger)
                                                           : first;
  }

  /// A Shortcut for the first call of each final plan; null for every other call.
  [[nodiscard]] const Shortcut* shorten(const Dispatch& dispatch, const Request& request) {
    return shortened_.load(std::memory_order_relaxed) == dispatch.plan
               ? nullptr
               : make_shortcut(dispatch, request);
  }

  /// Whether mode auto is to look after a launch, for which this has given only the baseline.
  [[nodiscard]] bool leaves_tuning_to_auto() const {
    return engine().settings().mode == Mode::automatic && state() == State::provisional &&
           !has_winner();
  }

  /// Puts in force what a finished job has found, if this is the current context.
  bool take_over();
  /// Has the next launch choose anew, whatever the cache holds.
  void reopen();

 private:
  friend class TeamTurn;

  [[nodiscard]] State state() const { return state_.load(std::memory_order_acquire); }
  [[nodiscard]] bool is_watching() const {
    const State now = state();
    return now == State::watching || now == State::specialising;
  }
  /// The plan in force; null before the first.
  [[nodiscard]] const Plan* plan() const { return in_force_.load(std::memory_order_acquire); }
  [[nodiscard]] bool has_winner() const {
    return plan() != nullptr && plan()->choice().report.outcome != Outcome::untuned;
  }
  [[nodiscard]] Engine& engine() const { return kernel_.engine; }
  [[nodiscard]] Attempt attempt_for(const Request& request) const {
    return {kernel_, sizes_, modules_, watcher_, request};
  }
  [[nodiscard]] const Shortcut* make_shortcut(const Dispatch& dispatch, const Request& request);

  // machine.cpp: the moves.
  void enter(State next);
  void put_in_force(LoadedChoice loaded);
  void settle(LoadedChoice loaded);
  /// Goes on with the winner if there is one, else with `baseline`, else with the baseline so far.
  void go_on_untuned(const std::string& reason, LogLevel level, std::optional<Choice> baseline);
  void fall_back(const Declined& why, std::optional<Choice> baseline = std::nullopt);
  void begin_job(std::unique_ptr<BackgroundJob> job);
  /// Cancels it, unless it is done.
  void end_job();
  /// Waits for the job, and loads what it found. False if that is nothing.
  bool finish_job();
  /// Finishes the job if this call may. False while the job stays.
  bool see_to_job(const Request& request, Trigger trigger);

  // machine_choosing.cpp: from cold to a final plan.
  [[nodiscard]] const Plan* advance(const Request& request, Trigger trigger);
  /// Serves a launch without waiting for its stream: with a plan, or with null if it is launched
  /// aside. Nothing if the stream drains, or must be waited for after all.
  [[nodiscard]] std::optional<const Plan*> serve_busy_stream(const Request& request);
  [[nodiscard]] bool settle_on_what_is_loaded(Attempt attempt);
  void go_on_without_loading(Attempt attempt);
  void choose(Attempt attempt, Hold hold, bool in_background);
  [[nodiscard]] bool go_on_with_cached_baseline(const Attempt& attempt);
  void choose_anew(Attempt& attempt, Hold hold, bool in_background);
  [[nodiscard]] std::optional<Declined> obstacle(Hold hold);
  [[nodiscard]] bool settle_on_cached(const Attempt& attempt, bool takes_any);
  /// As Tuner::cached_untuned.
  [[nodiscard]] bool settle_on_untuned(const Attempt& attempt,
                                       const std::optional<std::string>& conditions = std::nullopt);

  // machine_watching.cpp: from a final plan to one with another specialisation.
  [[nodiscard]] Dispatch after_miss(const Dispatch& missed, const Request& request,
                                    Trigger trigger);
  void watch(const Request& request, Trigger trigger);
  /// False if it needs an idle stream.
  [[nodiscard]] bool specialise(Attempt attempt, Trigger trigger);

  // What a launch reads with no lock.
  std::uint64_t context_;
  SizeClass sizes_;
  std::atomic<State> state_ = State::cold;
  std::atomic<const Plan*> in_force_ = nullptr;
  /// The plan in force while that is final, else null. A Shortcut holds for as long as this stays.
  std::atomic<const Plan*> final_plan_ = nullptr;
  /// The last plan whose first call was made a Shortcut, or could not be.
  std::atomic<const Plan*> shortened_ = nullptr;
  KernelRef kernel_;
  Modules& modules_;
  ClassQuota& quota_;

  /// Guards the rest, and is held while tuning in the foreground.
  std::mutex mutex_;
  /// The earlier ones stay, since a launch on another thread may be using one.
  std::vector<std::unique_ptr<const Plan>> plans_;
  std::vector<std::unique_ptr<const Shortcut>> shortcuts_;
  Schedule schedule_;
  Watcher watcher_;
  /// Tuner::conditions, as they were at the first launch. That is when a later run compares them.
  std::string conditions_;
  /// Names the plan in force, if a Team has agreed on it.
  std::string agreement_;
  bool ignores_cache_;
  bool has_led_a_tuning_ = false;
  std::optional<CompiledVariant> aside_;  ///< only in the state aside
  std::unique_ptr<BackgroundJob> job_;    ///< only in the states tuning and specialising
};

}  // namespace hone
