#include "service/chooser.hpp"

#include "service/call_facts.hpp"
#include "support/text.hpp"
#include "support/trace.hpp"

namespace hone {
namespace {

// Each costs a launch that fits none of them the check of a guard.
constexpr std::size_t max_specialisations = 4;

Finding as_it_is(Choice choice) {
  Report report = with_trials(choice.report, choice.packed_trials);
  return {std::move(choice), std::move(report)};
}

/// `steady` has the call's values of what was last folded, less the arguments that are `changing`.
Finding add_specialisation(Choice so_far, Choice fresh, const std::vector<Fold>& steady,
                           const std::vector<Position>& changing) {
  if (fresh.specialisations.empty()) {
    // To remember that nothing pays for these values spares the next run the same search.
    Pick pick = fresh.general;
    pick.guard.values = steady;
    fresh.specialisations.push_back({std::move(pick), fresh.report});
  }
  // One with no guard would keep later calls from ever being specialised.
  if (fresh.specialisations.front().pick.guard.empty()) {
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

Chooser::Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
                 Slot& slot, const Request& request, bool in_background)
    : service_(service),
      subject_(subject),
      signature_(signature),
      slot_(slot),
      request_(request),
      in_background_(in_background),
      tuner_(service, subject, signature, slot.sizes) {}

void Chooser::choose(bool is_due, const std::function<void()>& check_due) {
  const TraceRange range(cat("choose ", subject_.pinned.kernel));
  const Mode mode = service_.settings().mode;
  slot_.ignores_cache = slot_.ignores_cache || mode == Mode::retune || mode == Mode::baseline;
  // In the background only a class's first launch may load a module. Later, the job reads the
  // cache.
  if (!slot_.ignores_cache && (!in_background_ || slot_.plan() == nullptr) &&
      from_cache(!service_.may_tune())) {
    return;
  }
  if (mode == Mode::require) {
    if (!from_untuned()) {
      service_.report_miss(subject_.pinned.kernel, tuner_.key_parts());
    }
    return;
  }
  // In the background nobody waits for the tuning, but a launch does wait for the baseline.
  if (is_due && !in_background_ && service_.may_tune()) {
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
  const Mode mode = service_.settings().mode;
  const Space space = make_space();
  const auto baseline = [&](const char* reason) {
    return tuner_.untimed(space, Outcome::untuned, reason);
  };
  const auto fall_back = [&](const Declined& why) {
    if (why.is_inherent() && !slot_.has_winner()) {
      tuner_.store_untuned(baseline(why.what()));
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
      tune(space, !slot_.ignores_cache, as_it_is);
      if (in_background_) {
        throw Declined("it is being tuned in the background", Declined::Until::later);
      }
    } catch (const Declined& declined) {
      fall_back(declined);
    } catch (const Error& error) {
      fall_back(Declined::after(error));
    }
  }
}

void Chooser::specialise() {
  const TraceRange range(cat("specialise ", subject_.pinned.kernel));
  const Choice& so_far = slot_.plan()->choice();
  const std::vector<Position> changing = slot_.watcher.changing();
  if (so_far.gains_nothing_without == changing) {
    return;
  }
  std::vector<Fold> steady;
  for (Fold fold : so_far.specialisations.back().pick.guard.values) {
    fold.bits = request_.passed.bits(fold.position, fold.size);
    if (!slot_.watcher.keeps_changing(fold.position)) {
      steady.push_back(fold);
    }
  }
  const Conclude conclude = [so_far, steady, changing](Choice fresh) {
    return add_specialisation(so_far, std::move(fresh), steady, changing);
  };
  try {
    const Space space = make_space();
    if (space.size() == 1 && !in_background_) {
      keep(conclude(tuner_.untimed(space, Outcome::pinned, "")));
    } else {
      tune(space, false, conclude);
    }
  } catch (const Error& error) {
    service_.log().debug(
        cat(subject_.pinned.kernel, ": the general winner stays, since ", error.what()));
  }
}

bool Chooser::from_cache(bool takes_any) {
  auto choice = tuner_.cached(takes_any);
  if (!choice) {
    return false;
  }
  try {
    auto plan = std::make_unique<const Plan>(std::move(*choice), slot_.modules);
    const Plan::Selection selection = plan->select(request_);
    const Report report = plan->report(selection, service_.logs_trials());
    // Constraints are code, which no key can cover. A pinned assumption must hold from the start.
    const bool is_stale = !plan->keeps(request_.constraints) ||
                          (report.outcome == Outcome::pinned && plan->is_miss(selection));
    if (!is_stale || takes_any) {
      slot_.settle(std::move(plan), report);
      return true;
    }
  } catch (const DriverError& error) {
    // Another machine's NVRTC may have been too new for this driver.
    if (service_.settings().mode == Mode::require) {
      throw MissError(
          cat(subject_.pinned.kernel,
              ": the mode is require, and the cached choice cannot be loaded: ", error.what()));
    }
    service_.log().warning(
        cat(subject_.pinned.kernel, ": the cached choice is passed over: ", error.what()));
  }
  slot_.ignores_cache = true;
  return false;
}

bool Chooser::from_untuned() {
  auto baseline = tuner_.cached_untuned();
  if (baseline) {
    adopt(std::move(*baseline));
  }
  return baseline.has_value();
}

Space Chooser::make_space() {
  return tuner_.prepare(situation_of(request_, signature_, tuner_.device(), slot_.watcher));
}

Call Chooser::make_call(const Space& space) const {
  const bool may_wait = !in_background_ || cuda::is_idle(request_.shape.stream);
  if (!may_wait && slot_.modules.is_stateful()) {
    throw Declined("the globals that kernels write can be read only on an idle stream",
                   Declined::Until::idle_stream);
  }
  Call call = call_of(request_, signature_, *space.situation().baseline, slot_.modules,
                      service_.settings().isolation);
  call.may_wait = may_wait;
  return call;
}

void Chooser::tune(const Space& space, bool may_yield, const Conclude& conclude) {
  tuner_.check_means();
  if (in_background_) {
    start_job(space, may_yield, conclude);
    return;
  }
  const auto take = [&] { return tuner_.snapshot(make_call(space)); };
  cuda::synchronize(request_.shape.stream);  // before others are kept waiting
  adopt(tuner_.tune(space, take, conclude, may_yield, nullptr));
}

void Chooser::start_job(Space space, bool may_yield, const Conclude& conclude) {
  space.tabulate_functions();
  if (slot_.plan() == nullptr) {
    // This waits for running kernels, and so should not find the snapshot's copies among them.
    (void)slot_.modules.load(*space.situation().baseline);
  }
  auto [snapshot, filling] =
      start_snapshot(make_call(space), tuner_.device(), service_.settings().max_memory);
  Search search = [tuner = tuner_, space = std::move(space), may_yield, conclude,
                   held = std::make_shared<Snapshot>(std::move(snapshot))](
                      const std::atomic<bool>* cancelled) mutable {
    return tuner.tune(
        space, [&] { return std::move(*held); }, conclude, may_yield, cancelled);
  };
  slot_.job =
      std::make_unique<BackgroundJob>(service_.background(), std::move(filling), std::move(search));
}

void Chooser::adopt(Choice choice) {
  auto plan = std::make_unique<const Plan>(std::move(choice), slot_.modules);
  const Report report = plan->report(plan->select(request_));
  slot_.settle(std::move(plan), report);
}

void Chooser::adopt(Finding finding) {
  slot_.settle(std::make_unique<const Plan>(std::move(finding.choice), slot_.modules),
               finding.report);
}

void Chooser::keep(Finding finding) {
  tuner_.store(finding.choice);
  adopt(std::move(finding));
}

}  // namespace hone
