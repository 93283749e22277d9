#include "tuning/machine.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "support/text.hpp"

namespace hone {
namespace {

using State = TuningMachine::State;

/// No other move is made.
[[maybe_unused]] constexpr bool is_move(State from, State to) {
  const bool settles = to == State::settled || to == State::watching;
  switch (from) {
    case State::cold:
      return settles || to == State::provisional || to == State::aside;
    case State::aside:
      return settles || to == State::provisional || to == State::cold;
    case State::provisional:
      return settles || to == State::tuning;
    case State::tuning:
    case State::settled:
      return to == State::provisional;
    case State::watching:
      return to == State::specialising || to == State::settled || to == State::provisional;
    case State::specialising:
      return to == State::watching;
  }
  return false;
}

const char* state_name(State state) {
  constexpr std::array names{"cold",    "aside",    "provisional", "tuning",
                             "settled", "watching", "specialising"};
  return names.at(static_cast<std::size_t>(state));
}

}  // namespace

TuningMachine::TuningMachine(const KernelRef& kernel, Modules& modules, const SizeClass& sizes,
                             ClassQuota& quota, bool was_retuned)
    : context_(modules.context()),
      sizes_(sizes),
      kernel_(kernel),
      modules_(modules),
      quota_(quota),
      ignores_cache_(was_retuned || kernel.engine.settings().mode == Mode::retune ||
                     kernel.engine.settings().mode == Mode::baseline) {}

void TuningMachine::enter(State next) {
  const State last = state();
  assert(next == last || is_move(last, next));
  const bool is_final =
      next == State::settled || next == State::watching || next == State::specialising;
  final_plan_.store(is_final ? plan() : nullptr, std::memory_order_release);
  state_.store(next, std::memory_order_release);
  if (next != State::aside) {
    aside_.reset();
  }
  if (next != last) {
    engine().log().debug(cat(kernel_.name(), ": size ", to_string(sizes_), " goes from ",
                             state_name(last), " to ", state_name(next)));
  }
}

void TuningMachine::put_in_force(LoadedChoice loaded) {
  engine().log_choice(LogLevel::info, loaded.report);
  agreement_.clear();
  schedule_.await_idle_stream(false);
  in_force_ = plans_.emplace_back(std::move(loaded.plan)).get();
}

void TuningMachine::settle(LoadedChoice loaded) {
  put_in_force(std::move(loaded));
  const bool may_specialise = has_winner() && !plan()->choice().specialisations.empty() &&
                              engine().may_tune() && !watcher_.has_given_up();
  enter(may_specialise ? State::watching : State::settled);
}

void TuningMachine::go_on_untuned(const std::string& reason, LogLevel level,
                                  std::optional<Choice> baseline) {
  if (has_winner()) {
    engine().log().write(level, cat(kernel_.name(), ": the earlier choice stays, since ", reason));
    return;
  }
  Choice choice = baseline ? std::move(*baseline) : Choice(plan()->choice());
  choice.report.reason = reason;
  for (Specialisation& pinned : choice.specialisations) {
    pinned.report.reason = reason;
  }
  const auto has_reason = [&](const auto& known) {
    return known->choice().report.reason == reason;
  };
  const Report report = choice.report;
  const bool is_news = std::ranges::none_of(plans_, has_reason);
  if (plans_.empty() || !has_reason(plans_.back())) {
    in_force_ =
        plans_.emplace_back(std::make_unique<const Plan>(std::move(choice), modules_)).get();
  }
  engine().log_choice(is_news ? level : LogLevel::debug, report);
}

void TuningMachine::fall_back(const Declined& why, std::optional<Choice> baseline) {
  schedule_.await_idle_stream(why.until() == Declined::Until::idle_stream);
  if (why.may_pass()) {
    go_on_untuned(cat(why.what(), "; a later launch will try again"),
                  engine().settings().mode == Mode::automatic ? LogLevel::debug : LogLevel::info,
                  std::move(baseline));
    enter(State::provisional);
  } else {
    go_on_untuned(why.what(), LogLevel::warning, std::move(baseline));
    enter(State::settled);
  }
}

void TuningMachine::begin_job(std::unique_ptr<BackgroundJob> job) {
  job_ = std::move(job);
  schedule_.await_idle_stream(false);
  enter(state() == State::watching ? State::specialising : State::tuning);
}

void TuningMachine::end_job() {
  if (job_ != nullptr) {
    job_.reset();
    enter(state() == State::specialising ? State::watching : State::provisional);
  }
}

bool TuningMachine::finish_job() {
  const cuda::RelaxedCapture relaxed;
  BackgroundJob::Result result = job_->take();
  end_job();
  if (auto* const tuned = std::get_if<TuningResult>(&result)) {
    try {
      settle({std::make_unique<const Plan>(std::move(tuned->choice), modules_), tuned->report});
      return true;
    } catch (const Error& error) {
      result = Declined::after(error);
    }
  }
  const Declined& why = std::get<Declined>(result);
  if (state() == State::provisional) {
    fall_back(why);
  } else {
    engine().log().debug(cat(kernel_.name(), ": the general winner stays, since ", why.what()));
  }
  return false;
}

bool TuningMachine::see_to_job(const Request& request, Trigger trigger) {
  if (job_ == nullptr) {
    return true;
  }
  const auto may_load = [&] {
    // A load waits for every stream, so only the user may ask for one in a later launch.
    const Settings& settings = engine().settings();
    return settings.mode == Mode::background && settings.takeover == Takeover::idle &&
           cuda::is_idle(request.shape.stream);
  };
  if (trigger == Trigger::tune || (job_->is_done() && (!job_->has_result() || may_load()))) {
    finish_job();
  }
  return job_ == nullptr;
}

bool TuningMachine::take_over() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock && job_ && job_->is_done() && context_ == cuda::enter_context() && finish_job();
}

void TuningMachine::reopen() {
  const std::lock_guard lock(mutex_);
  end_job();
  agreement_.clear();
  watcher_ = {};
  schedule_.restart();
  ignores_cache_ = true;
  if (plan() != nullptr) {
    enter(State::provisional);
  }
}

const Shortcut* TuningMachine::make_shortcut(const Dispatch& dispatch, const Request& request) {
  if (dispatch.selection.is_captured || final_plan_.load() != dispatch.plan) {
    return nullptr;
  }
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || shortened_.exchange(dispatch.plan) == dispatch.plan) {
    return nullptr;
  }
  auto made =
      Shortcut::make(final_plan_, *dispatch.plan, dispatch.selection, request, kernel_.signature);
  return made ? shortcuts_.emplace_back(std::move(made)).get() : nullptr;
}

}  // namespace hone
