#include "tuning/steps/attempt.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "tuning/steps/call_facts.hpp"
#include "tuning/steps/unset_globals.hpp"

namespace hone {

Attempt::Attempt(const KernelRef& kernel, const SizeClass& sizes, Modules& modules,
                 const Watcher& watcher, const Request& request)
    : kernel_(kernel),
      modules_(modules),
      watcher_(watcher),
      request_(request),
      tuner_(kernel, sizes) {}

LaunchInfo Attempt::launch_info() const {
  return launch_info_of(request_, kernel_.signature, tuner_.device(), modules_,
                        watcher_.changing());
}

std::string Attempt::conditions() const {
  return tuner_.conditions(kinds_of_arguments(request_, kernel_.signature, tuner_.device()));
}

void Attempt::check_globals(const Build& build) const {
  check_globals_are_set(
      *kernel_.spec.source, build, kernel_.name(),
      [this](const std::string& name) { return modules_.is_set(name); },
      [this](const std::string& name) { return modules_.is_written(name); });
}

void Attempt::report_miss() const {
  kernel_.engine.report_miss(kernel_.name(), tuner_.key_parts());
}

LoadedChoice Attempt::load(Choice choice, bool has_trials) const {
  auto plan = std::make_unique<const Plan>(std::move(choice), modules_);
  Report report = plan->report(plan->select(request_), has_trials);
  return {std::move(plan), std::move(report)};
}

LoadedChoice Attempt::load(TuningResult tuned) const {
  return {std::make_unique<const Plan>(std::move(tuned.choice), modules_), std::move(tuned.report)};
}

Attempt::Lookup Attempt::load_cached(bool takes_any) const {
  auto choice = tuner_.cached(takes_any);
  if (!choice) {
    return {};
  }
  check_globals(choice->general.build);
  const Engine& engine = kernel_.engine;
  try {
    LoadedChoice loaded = load(std::move(*choice), engine.logs_trials());
    const Plan& plan = *loaded.plan;
    // Constraints are code, which no key can cover. A pinned assumption must hold from the start.
    const bool is_stale =
        !plan.keeps(request_.constraints) ||
        (loaded.report.outcome == Outcome::pinned && plan.is_miss(plan.select(request_)));
    if (!is_stale || takes_any) {
      return {std::move(loaded)};
    }
  } catch (const DriverError& error) {
    // Another machine's NVRTC may have been too new for this driver.
    if (engine.settings().mode == Mode::require) {
      throw MissError(
          cat(kernel_.name(),
              ": the mode is require, and the cached choice cannot be loaded: ", error.what()));
    }
    engine.log().warning(cat(kernel_.name(), ": the cached choice is passed over: ", error.what()));
  }
  return {.is_unusable = true};
}

bool Attempt::is_loaded(const CompiledVariant& variant) const {
  return modules_.has(variant.build, variant.launch.carveout);
}

bool Attempt::is_loaded(const Choice& choice) const {
  return is_loaded(choice.general) && (!choice.baseline || is_loaded(*choice.baseline)) &&
         std::ranges::all_of(choice.specialisations, [this](const Specialisation& special) {
           return is_loaded(special.variant);
         });
}

// The kernels of one file share their baseline's module, where each winner would need its own.
Choice Attempt::baseline_or_stored() {
  const auto stored = [&] {
    auto choice = tuner_.cached(true);
    return choice ? choice : tuner_.cached_untuned();
  };
  if (kernel_.engine.settings().mode == Mode::require) {
    auto choice = stored();
    if (!choice) {
      report_miss();
    }
    return std::move(*choice);
  }
  try {
    return tuner_.untimed(make_space(), Outcome::untuned, "");
  } catch (const UnavailableError&) {
    auto choice = stored();
    if (!choice) {
      throw;
    }
    return std::move(*choice);
  }
}

bool Attempt::may_launch_aside(const Build& build) const {
  return !build.is_stateful() && !build.traits.uses_textures && !build.traits.uses_context &&
         !may_reach_peers(request_, kernel_.signature, tuner_.device());
}

void Attempt::start_ahead() {
  tuner_.start_ahead(direct_memory(request_.passed, kernel_.signature));
}

Space Attempt::make_space() {
  Space space = tuner_.prepare(launch_info());
  check_globals(*space.launch_info().baseline);
  return space;
}

Call Attempt::make_call(const Build& baseline) const {
  return call_of(request_, kernel_.signature, baseline, modules_,
                 kernel_.engine.settings().isolation);
}

TuningResult Attempt::tune(const Space& space, const Goal& goal) {
  tuner_.check_means();
  cuda::synchronize(request_.shape.stream);  // before others are kept waiting
  return tuner_.tune(space, make_call(*space.launch_info().baseline), goal, {});
}

template <class Work>
std::unique_ptr<BackgroundJob> Attempt::start_job(const Build& baseline, Work work) {
  const Settings& settings = kernel_.engine.settings();
  const std::size_t max_memory = settings.mode == Mode::background
                                     ? settings.max_memory
                                     : memory_beside_application(settings.max_memory);
  const bool may_wait = cuda::is_idle(request_.shape.stream);
  if (!may_wait && modules_.is_stateful()) {
    throw Declined("the globals that kernels write can be read only on an idle stream",
                   Declined::Until::idle_stream);
  }
  Call call = make_call(baseline);
  call.may_wait = may_wait;
  auto [snapshot, filling] = start_snapshot(call, tuner_.device(), max_memory);
  Search search = [tuner = tuner_, work = std::move(work),
                   held = std::make_shared<Snapshot>(std::move(snapshot))](
                      const std::stop_token& cancel) mutable {
    return work(tuner, std::move(*held), cancel);
  };
  return std::make_unique<BackgroundJob>(kernel_.engine.background(), std::move(filling),
                                         std::move(search));
}

std::unique_ptr<BackgroundJob> Attempt::start_tuning(Space space, Goal goal,
                                                     std::string conditions) {
  tuner_.check_means();
  space.tabulate_functions();
  const SharedBuild baseline = space.launch_info().baseline;
  return start_job(*baseline, [space = std::move(space), goal = std::move(goal),
                               conditions = std::move(conditions)](Tuner& tuner, Snapshot snapshot,
                                                                   const std::stop_token& cancel) {
    try {
      return tuner.tune(space, std::move(snapshot), goal, cancel);
    } catch (const Declined& why) {
      if (!cancel.stop_requested()) {
        tuner.remember(space, why, conditions);
      }
      throw;
    }
  });
}

// Even the baseline's compile is left to the job. The general winner reaches the same memory.
std::unique_ptr<BackgroundJob> Attempt::start_specialising(Goal goal) {
  tuner_.check_means();
  LaunchInfo facts = launch_info();
  tabulate_functions(facts, kernel_.spec.pinned.parameters);
  const Choice& so_far = goal.refinement->so_far;
  const Build baseline = (so_far.baseline ? *so_far.baseline : so_far.general).build;
  return start_job(baseline, [facts = std::move(facts), goal = std::move(goal),
                              &engine = kernel_.engine](Tuner& tuner, Snapshot snapshot,
                                                        const std::stop_token& cancel) {
    const Space space = tuner.prepare(facts);
    TuningResult tuned = space.size() == 1 ? tuner.pin(space, goal)
                                           : tuner.tune(space, std::move(snapshot), goal, cancel);
    if (engine.settings().mode != Mode::background && !tuned.report.guard.empty()) {
      engine.log().write(LogLevel::info,
                         cat(tuned.report.kernel, ": a specialisation for ", tuned.report.guard,
                             " is ready for take_over(), tune() or the next run"));
    }
    return tuned;
  });
}

}  // namespace hone
