#include "tuning/chooser.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/trace.hpp"
#include "tuning/call_facts.hpp"

namespace hone {
namespace {

// Each costs a launch that fits none of them the check of a guard.
constexpr std::size_t max_specialisations = 4;

TuningResult as_it_is(Choice choice) {
  Report report = with_trials(choice.report, choice.packed_trials);
  return {std::move(choice), std::move(report)};
}

/// `steady` has the call's values of what was last folded, less the arguments that are `changing`.
TuningResult add_specialisation(Choice so_far, Choice fresh, const std::vector<Fold>& steady,
                                const std::vector<Position>& changing) {
  if (fresh.specialisations.empty()) {
    // To remember that nothing pays for these values spares the next run the same search.
    CompiledVariant variant = fresh.general;
    variant.guard.values = steady;
    fresh.specialisations.push_back({std::move(variant), fresh.report});
  }
  // One with no guard would keep later calls from ever being specialised.
  if (fresh.specialisations.front().variant.guard.empty()) {
    so_far.gains_nothing_without = changing;
  } else {
    so_far.specialisations.push_back(std::move(fresh.specialisations.front()));
  }
  if (so_far.specialisations.size() > max_specialisations) {
    so_far.specialisations.erase(so_far.specialisations.begin());
  }
  return {std::move(so_far), std::move(fresh.report)};
}

}  // namespace

Chooser::Chooser(Engine& engine, const KernelSpec& spec, const Signature& signature, Slot& slot,
                 const Request& request, bool in_background)
    : engine_(engine),
      spec_(spec),
      signature_(signature),
      slot_(slot),
      request_(request),
      in_background_(in_background),
      tuner_(engine, spec, signature, slot.sizes) {}

void Chooser::choose(bool is_due, const std::function<void()>& check_due) {
  const TraceRange range(cat("choose ", spec_.pinned.kernel));
  const Mode mode = engine_.settings().mode;
  slot_.ignores_cache = slot_.ignores_cache || mode == Mode::retune || mode == Mode::baseline;
  // In the background only a class's first launch may load a module. Later, the job reads the
  // cache.
  if (!slot_.ignores_cache && (!in_background_ || slot_.plan() == nullptr) &&
      from_cache(!engine_.may_tune())) {
    return;
  }
  if (mode == Mode::require) {
    if (!from_untuned()) {
      engine_.report_miss(spec_.pinned.kernel, tuner_.key_parts());
    }
    return;
  }
  if (engine_.may_tune() && slot_.conditions.empty()) {
    slot_.conditions = conditions();
    if (!slot_.ignores_cache && !slot_.has_winner() && from_untuned(slot_.conditions)) {
      return;
    }
  }
  // In the background nobody waits for the tuning, but a launch does wait for the baseline.
  if (is_due && !in_background_ && engine_.may_tune()) {
    tuner_.start_ahead(direct_memory(request_.passed, signature_));
  }
  try {
    choose_anew(check_due);
  } catch (const ArgumentError&) {
    slot_.job.reset();
    throw;
  } catch (const Error& error) {
    // Not even the baseline can be had now. What was had before is better than no launch.
    slot_.job.reset();
    if (slot_.plan() != nullptr) {
      slot_.fall_back(Declined::after(error));
    } else if (slot_.ignores_cache || (!from_cache(true) && !from_untuned())) {
      throw;
    }
  }
}

void Chooser::choose_anew(const std::function<void()>& check_due) {
  const Mode mode = engine_.settings().mode;
  const Space space = make_space();
  const auto baseline = [&](const char* reason) {
    return tuner_.untimed(space, Outcome::untuned, reason);
  };
  const auto fall_back = [&](const Declined& why) {
    if (!slot_.has_winner()) {
      tuner_.remember(space, why, slot_.conditions);
    }
    slot_.fall_back(why, slot_.has_winner() ? std::nullopt : std::optional(baseline("")));
  };
  if (mode == Mode::baseline) {
    adopt(baseline("the mode is baseline"));
  } else if (space.size() == 1) {
    keep(as_it_is(tuner_.untimed(space, Outcome::pinned, join(space.notes(), ", "))));
  } else if (mode == Mode::cached) {
    adopt(baseline("the mode is cached, and the cache has no choice"));
  } else {
    try {
      check_due();
      if (in_background_) {
        tune_in_background(space);
        throw Declined("it is being tuned in the background", Declined::Until::later);
      }
      tune(space, !slot_.ignores_cache, as_it_is);
    } catch (const Declined& declined) {
      fall_back(declined);
    } catch (const Error& error) {
      fall_back(Declined::after(error));
    }
  }
}

// The kernels of one file share their baseline's module, where each winner would need its own.
Choice Chooser::baseline_or_stored() {
  const auto stored = [&] {
    auto choice = tuner_.cached(true);
    return choice ? choice : tuner_.cached_untuned();
  };
  if (engine_.settings().mode == Mode::require) {
    auto choice = stored();
    if (!choice) {
      engine_.report_miss(spec_.pinned.kernel, tuner_.key_parts());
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

bool Chooser::choose_what_is_loaded() {
  const Mode mode = engine_.settings().mode;
  if (slot_.ignores_cache || mode == Mode::retune || mode == Mode::baseline) {
    return false;
  }
  const auto has = [&](const CompiledVariant& variant) {
    return slot_.modules.has(variant.build, variant.carveout);
  };
  const auto is_loaded = [&](const std::optional<Choice>& choice) {
    return choice && has(choice->general) && (!choice->baseline || has(*choice->baseline)) &&
           std::ranges::all_of(choice->specialisations, has, &Specialisation::variant);
  };
  if (const auto choice = tuner_.cached(!engine_.may_tune())) {
    return is_loaded(choice) && from_cache(!engine_.may_tune());
  }
  const std::string now = conditions();
  return engine_.may_tune() && is_loaded(tuner_.cached_untuned(now)) && from_untuned(now);
}

std::string Chooser::conditions() const {
  return tuner_.conditions(kinds_of_arguments(request_, signature_, tuner_.device()));
}

bool Chooser::choose_without_loading() {
  const Declined why("its stream is still busy", Declined::Until::later);
  if (slot_.plan() != nullptr) {
    slot_.fall_back(why);
    return true;
  }
  Choice choice = baseline_or_stored();
  CompiledVariant variant = choice.baseline.value_or(choice.general);
  slot_.check_globals(spec_, variant.build);
  Report report = choice.report;
  report.outcome = Outcome::untuned;
  if (slot_.modules.has(variant.build, variant.carveout)) {
    slot_.fall_back(why, Choice{std::move(report), std::move(variant)});
    return true;
  }
  const Traits& traits = variant.build.traits;
  if (variant.build.is_stateful() || traits.uses_textures || traits.uses_context ||
      may_reach_peers(request_, signature_, tuner_.device())) {
    return false;
  }
  report.reason = cat(why.what(), "; a side context launches it until a launch finds that idle");
  engine_.log_choice(LogLevel::info, report);
  slot_.aside = std::move(variant);
  return true;
}

bool Chooser::specialise() {
  const TraceRange range(cat("specialise ", spec_.pinned.kernel));
  const Choice& so_far = slot_.plan()->choice();
  const std::vector<Position> changing = slot_.watcher.changing();
  if (so_far.gains_nothing_without == changing) {
    return true;
  }
  std::vector<Fold> steady;
  for (Fold fold : so_far.specialisations.back().variant.guard.values) {
    fold.bits = request_.passed.bits(fold.position, fold.size);
    if (!slot_.watcher.keeps_changing(fold.position)) {
      steady.push_back(fold);
    }
  }
  const Conclude conclude = [so_far, steady, changing](Choice fresh) {
    return add_specialisation(so_far, std::move(fresh), steady, changing);
  };
  try {
    if (in_background_) {
      specialise_in_background(conclude);
    } else if (const Space space = make_space(); space.size() == 1) {
      keep(conclude(tuner_.untimed(space, Outcome::pinned, "")));
    } else {
      tune(space, false, conclude);
    }
  } catch (const Error& error) {
    engine_.log().debug(
        cat(spec_.pinned.kernel, ": the general winner stays, since ", error.what()));
    const auto* const declined = dynamic_cast<const Declined*>(&error);
    return declined == nullptr || declined->until() != Declined::Until::idle_stream;
  }
  return true;
}

bool Chooser::from_cache(bool takes_any) {
  auto choice = tuner_.cached(takes_any);
  if (!choice) {
    return false;
  }
  slot_.check_globals(spec_, choice->general.build);
  try {
    auto plan = std::make_unique<const Plan>(std::move(*choice), slot_.modules);
    const Plan::Selection selection = plan->select(request_);
    const Report report = plan->report(selection, engine_.logs_trials());
    // Constraints are code, which no key can cover. A pinned assumption must hold from the start.
    const bool is_stale = !plan->keeps(request_.constraints) ||
                          (report.outcome == Outcome::pinned && plan->is_miss(selection));
    if (!is_stale || takes_any) {
      slot_.settle(std::move(plan), report);
      return true;
    }
  } catch (const DriverError& error) {
    // Another machine's NVRTC may have been too new for this driver.
    if (engine_.settings().mode == Mode::require) {
      throw MissError(
          cat(spec_.pinned.kernel,
              ": the mode is require, and the cached choice cannot be loaded: ", error.what()));
    }
    engine_.log().warning(
        cat(spec_.pinned.kernel, ": the cached choice is passed over: ", error.what()));
  }
  slot_.ignores_cache = true;
  return false;
}

bool Chooser::from_untuned(const std::optional<std::string>& conditions) {
  auto baseline = tuner_.cached_untuned(conditions);
  if (baseline) {
    slot_.check_globals(spec_, baseline->general.build);
    adopt(std::move(*baseline));
  }
  return baseline.has_value();
}

LaunchInfo Chooser::launch_info() const {
  return launch_info_of(request_, signature_, tuner_.device(), slot_.watcher);
}

Space Chooser::make_space() {
  Space space = tuner_.prepare(launch_info());
  slot_.check_globals(spec_, *space.launch_info().baseline);
  return space;
}

Call Chooser::make_call(const Build& baseline) const {
  const bool may_wait = !in_background_ || cuda::is_idle(request_.shape.stream);
  if (!may_wait && slot_.modules.is_stateful()) {
    throw Declined("the globals that kernels write can be read only on an idle stream",
                   Declined::Until::idle_stream);
  }
  Call call = call_of(request_, signature_, baseline, slot_.modules, engine_.settings().isolation);
  call.may_wait = may_wait;
  return call;
}

void Chooser::tune(const Space& space, bool may_yield, const Conclude& conclude) {
  tuner_.check_means();
  const auto take = [&] { return tuner_.snapshot(make_call(*space.launch_info().baseline)); };
  cuda::synchronize(request_.shape.stream);  // before others are kept waiting
  adopt(tuner_.tune(space, take, conclude, may_yield, {}));
}

template <class Work>
void Chooser::start_job(const Build& baseline, Work work) {
  const Settings& settings = engine_.settings();
  // The application goes on allocating, and has not asked for copies to be kept meanwhile.
  const std::size_t max_memory = settings.max_memory == 0 && settings.mode != Mode::background
                                     ? cuda::free_memory() / 8 + 1
                                     : settings.max_memory;
  auto [snapshot, filling] = start_snapshot(make_call(baseline), tuner_.device(), max_memory);
  Search search = [tuner = tuner_, work = std::move(work),
                   held = std::make_shared<Snapshot>(std::move(snapshot))](
                      const std::stop_token& cancel) mutable {
    return work(
        tuner, [&] { return std::move(*held); }, cancel);
  };
  slot_.job =
      std::make_unique<BackgroundJob>(engine_.background(), std::move(filling), std::move(search));
}

void Chooser::tune_in_background(Space space) {
  tuner_.check_means();
  space.tabulate_functions();
  const SharedBuild baseline = space.launch_info().baseline;
  if (slot_.plan() == nullptr) {
    // This waits for running kernels, and so should not find the snapshot's copies among them.
    (void)slot_.modules.load(*baseline);
  }
  start_job(
      *baseline,
      [space = std::move(space), may_yield = !slot_.ignores_cache, conditions = slot_.conditions](
          Tuner& tuner, const Tuner::TakeSnapshot& take, const std::stop_token& cancel) {
        try {
          return tuner.tune(space, take, as_it_is, may_yield, cancel);
        } catch (const Declined& why) {
          if (!cancel.stop_requested()) {
            tuner.remember(space, why, conditions);
          }
          throw;
        }
      });
}

// Even the baseline's compile is left to the job. The general winner reaches the same memory.
void Chooser::specialise_in_background(const Conclude& conclude) {
  tuner_.check_means();
  LaunchInfo facts = launch_info();
  tabulate_functions(facts, spec_.pinned.parameters);
  const Choice& so_far = slot_.plan()->choice();
  const auto work = [facts = std::move(facts), conclude, &engine = engine_](
                        Tuner& tuner, const Tuner::TakeSnapshot& take,
                        const std::stop_token& cancel) {
    const Space space = tuner.prepare(facts);
    TuningResult tuned = space.size() != 1 ? tuner.tune(space, take, conclude, false, cancel)
                                           : conclude(tuner.untimed(space, Outcome::pinned, ""));
    if (space.size() == 1) {
      tuner.store(tuned.choice);
    }
    if (engine.settings().mode != Mode::background && !tuned.report.guard.empty()) {
      engine.log().write(LogLevel::info,
                         cat(tuned.report.kernel, ": a specialisation for ", tuned.report.guard,
                             " is ready for take_over(), tune() or the next run"));
    }
    return tuned;
  };
  start_job(so_far.baseline ? so_far.baseline->build : so_far.general.build, work);
}

void Chooser::adopt(Choice choice) {
  auto plan = std::make_unique<const Plan>(std::move(choice), slot_.modules);
  const Report report = plan->report(plan->select(request_));
  slot_.settle(std::move(plan), report);
}

void Chooser::adopt(TuningResult tuned) {
  slot_.settle(std::make_unique<const Plan>(std::move(tuned.choice), slot_.modules), tuned.report);
}

void Chooser::keep(TuningResult tuned) {
  tuner_.store(tuned.choice);
  adopt(std::move(tuned));
}

}  // namespace hone
