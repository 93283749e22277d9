// A TuningMachine's way from cold to a final plan: by the cache, by tuning, or by falling back.
#include "support/text.hpp"
#include "support/trace.hpp"
#include "tuning/machine.hpp"

namespace hone {

const Plan* TuningMachine::advance(const Request& request, Trigger trigger) {
  const bool is_left_to_auto =
      trigger == Trigger::launch && engine().settings().mode == Mode::automatic;
  if (is_left_to_auto && plan() != nullptr && !has_winner()) {
    return plan();
  }
  // A launch that has a plan to go on with does not wait for another thread's tuning.
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) {
    if (trigger == Trigger::launch && plan() != nullptr) {
      return plan();
    }
    lock.lock();
  }
  if (!see_to_job(request, trigger) || final_plan_.load() != nullptr) {
    return plan();
  }
  const bool in_background =
      trigger == Trigger::launch && engine().settings().mode == Mode::background;
  const Hold hold =
      is_left_to_auto && plan() == nullptr
          ? Hold::automatic
          : schedule_.note_call(
                trigger,
                {.stream = request.shape.stream,
                 // The delay is for a class's first tuning.
                 .delay = static_cast<std::uint64_t>(has_winner() ? 0 : kernel_.spec.delay),
                 .must_queue = in_background && engine().background().is_busy(),
                 .has_plan = plan() != nullptr});
  if (hold != Hold::none && plan() != nullptr) {
    return plan();
  }
  // To load code waits for the stream, and so does a tuning in the foreground.
  const bool needs_stream = plan() == nullptr || !in_background;
  if (trigger == Trigger::tune || !needs_stream) {
    schedule_.forget_busy_launches();
  } else if (const auto served = hold == Hold::capture || (hold == Hold::automatic &&
                                                           cuda::is_capturing(request.shape.stream))
                                     ? std::nullopt
                                     : serve_busy_stream(request)) {
    return *served;
  }
  choose(attempt_for(request), hold, in_background);
  return plan();
}

std::optional<const Plan*> TuningMachine::serve_busy_stream(const Request& request) {
  const ShapeData& shape = request.shape;
  if (plan() == nullptr && schedule_.busy_launches() == 0 && !cuda::is_idle(shape.stream) &&
      settle_on_what_is_loaded(attempt_for(request))) {
    return plan();
  }
  if (plan() == nullptr && engine().settings().mode == Mode::automatic &&
      !cuda::is_idle(shape.stream)) {
    Attempt attempt = attempt_for(request);
    if (const Choice choice = attempt.baseline_or_stored();
        attempt.is_loaded(choice.baseline.value_or(choice.general))) {
      go_on_without_loading(attempt_for(request));
      return plan();
    }
  }
  if (schedule_.drains(shape.stream)) {
    if (state() == State::aside) {
      enter(State::cold);
    }
    return std::nullopt;
  }
  if (state() == State::cold || (state() == State::provisional && schedule_.busy_launches() == 1)) {
    go_on_without_loading(attempt_for(request));
  }
  if (plan() != nullptr) {
    return plan();
  }
  if (aside_ && modules_.launch_aside(aside_->build, geometry_of(aside_->launch, shape),
                                      shape.stream, request.passed.bound)) {
    return nullptr;
  }
  engine().log().warning(
      cat(kernel_.name(),
          ": the launch waits for its stream, since its code must be loaded. If the "
          "stream waits for the host, call tune() before it does"));
  schedule_.forget_busy_launches();
  return std::nullopt;
}

bool TuningMachine::settle_on_what_is_loaded(Attempt attempt) {
  if (ignores_cache_) {
    return false;
  }
  const bool takes_any = !engine().may_tune();
  if (const auto choice = attempt.tuner().cached(takes_any)) {
    return attempt.is_loaded(*choice) && settle_on_cached(attempt, takes_any);
  }
  const std::string now = attempt.conditions();
  const auto untuned = engine().may_tune() ? attempt.tuner().cached_untuned(now) : std::nullopt;
  return untuned && attempt.is_loaded(*untuned) && settle_on_untuned(attempt, now);
}

void TuningMachine::go_on_without_loading(Attempt attempt) {
  const Declined why("its stream is still busy", Declined::Until::later);
  if (plan() != nullptr) {
    fall_back(why);
    return;
  }
  const Choice choice = attempt.baseline_or_stored();
  CompiledVariant variant = choice.baseline.value_or(choice.general);
  attempt.check_globals(variant.build);
  Report report = choice.report;
  report.outcome = Outcome::untuned;
  if (attempt.is_loaded(variant)) {
    fall_back(why, Choice{std::move(report), std::move(variant)});
  } else if (attempt.may_launch_aside(variant.build)) {
    report.reason = cat(why.what(), "; a side context launches it until a launch finds that idle");
    engine().log_choice(LogLevel::info, report);
    aside_ = std::move(variant);
    enter(State::aside);
  }
}

void TuningMachine::choose(Attempt attempt, Hold hold, bool in_background) {
  const TraceRange range(cat("choose ", kernel_.name()));
  const bool may_tune = engine().may_tune();
  if (hold == Hold::automatic && go_on_with_cached_baseline(attempt)) {
    return;
  }
  // In the background only a class's first launch may load a module. Later, the job reads the
  // cache.
  if (!ignores_cache_ && hold != Hold::automatic && (!in_background || plan() == nullptr) &&
      settle_on_cached(attempt, !may_tune)) {
    return;
  }
  if (engine().settings().mode == Mode::require) {
    if (!settle_on_untuned(attempt)) {
      attempt.report_miss();
    }
    return;
  }
  if (may_tune && conditions_.empty()) {
    conditions_ = attempt.conditions();
    if (!ignores_cache_ && !has_winner() && settle_on_untuned(attempt, conditions_)) {
      return;
    }
  }
  // In the background nobody waits for the tuning, but a launch does wait for the baseline.
  if (hold == Hold::none && !in_background && may_tune) {
    attempt.start_ahead();
  }
  try {
    choose_anew(attempt, hold, in_background);
  } catch (const ArgumentError&) {
    throw;
  } catch (const Error& error) {
    // Not even the baseline can be had now. What was had before is better than no launch.
    if (plan() != nullptr) {
      fall_back(Declined::after(error));
    } else if (ignores_cache_ ||
               (!settle_on_cached(attempt, true) && !settle_on_untuned(attempt))) {
      throw;
    }
  }
}

bool TuningMachine::go_on_with_cached_baseline(const Attempt& attempt) {
  auto choice = attempt.tuner().cached(true);
  if (!choice || !choice->baseline || choice->report.outcome == Outcome::pinned) {
    return false;
  }
  attempt.check_globals(choice->baseline->build);
  Report& report = choice->report;
  report.outcome = Outcome::untuned;
  report.winner = report.general = report.baseline;
  fall_back(obstacle(Hold::automatic).value(), Choice{report, std::move(*choice->baseline)});
  return true;
}

void TuningMachine::choose_anew(Attempt& attempt, Hold hold, bool in_background) {
  Tuner& tuner = attempt.tuner();
  const Space space = attempt.make_space();
  if (auto choice = tuner.without_search(space)) {
    if (choice->report.outcome == Outcome::pinned) {
      settle(attempt.load(tuner.keep(std::move(*choice), {})));
    } else {
      settle(attempt.load(std::move(*choice)));
    }
    return;
  }
  const Goal goal{.may_yield = !ignores_cache_};
  std::unique_ptr<BackgroundJob> job;
  std::optional<Declined> why = obstacle(hold);
  try {
    if (!why && !in_background) {
      settle(attempt.load(attempt.tune(space, goal)));
      return;
    }
    if (!why) {
      if (plan() == nullptr) {
        // This waits for running kernels, and so should not find the snapshot's copies among them.
        (void)modules_.load(*space.launch_info().baseline);
      }
      job = attempt.start_tuning(space, goal, conditions_);
    }
  } catch (const Declined& declined) {
    why = declined;
  } catch (const Error& error) {
    why = Declined::after(error);
  }
  if (why && !has_winner()) {
    tuner.remember(space, *why, conditions_);
  }
  auto baseline =
      has_winner() ? std::nullopt : std::optional(tuner.untimed(space, Outcome::untuned, ""));
  if (why) {
    fall_back(*why, std::move(baseline));
    return;
  }
  go_on_untuned("it is being tuned in the background", LogLevel::info, std::move(baseline));
  enter(State::provisional);
  begin_job(std::move(job));
}

std::optional<Declined> TuningMachine::obstacle(Hold hold) {
  if (hold == Hold::automatic) {
    return Declined("the mode is auto", Declined::Until::later);
  }
  if (hold != Hold::none) {
    return Declined(hold == Hold::capture ? "a graph is being captured"
                    : hold == Hold::delay ? cat("tuning is delayed by ", kernel_.spec.delay,
                                                kernel_.spec.delay == 1 ? " launch" : " launches")
                                          : "another tuning is under way in the background",
                    Declined::Until::later);
  }
  if (const int limit = engine().settings().max_classes; !quota_.admit(sizes_, limit)) {
    return Declined(cat("the kernel has reached its limit of size classes, ", limit,
                        "; raise HONE_MAX_CLASSES"));
  }
  return std::nullopt;
}

bool TuningMachine::settle_on_cached(const Attempt& attempt, bool takes_any) {
  auto [found, is_unusable] = attempt.load_cached(takes_any);
  ignores_cache_ = ignores_cache_ || is_unusable;
  if (found) {
    settle(std::move(*found));
  }
  return found.has_value();
}

bool TuningMachine::settle_on_untuned(const Attempt& attempt,
                                      const std::optional<std::string>& conditions) {
  auto baseline = attempt.tuner().cached_untuned(conditions);
  if (baseline) {
    attempt.check_globals(baseline->general.build);
    settle(attempt.load(std::move(*baseline)));
  }
  return baseline.has_value();
}

}  // namespace hone
