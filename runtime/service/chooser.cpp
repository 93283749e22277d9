#include "service/chooser.hpp"

#include <ctime>

#include "backend/worker_measurer.hpp"
#include "cache/keys.hpp"
#include "ipc/machine_lock.hpp"
#include "service/call_facts.hpp"
#include "service/preparation.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// Each costs a launch that fits none of them the check of a guard.
constexpr std::size_t max_specialisations = 4;

class WallClock final : public Clock {
 public:
  explicit WallClock(Deadline start) : start_(start) {}
  [[nodiscard]] double seconds() const override { return -time_left(start_).count(); }

 private:
  Deadline start_;
};

void each_report(Choice& choice, auto change) {
  change(choice.report);
  for (Specialisation& specialisation : choice.specialisations) {
    change(specialisation.report);
  }
}

}  // namespace

Chooser::Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
                 Modules& modules, const Request& request, const Watcher& watcher)
    : service_(service),
      subject_(subject),
      signature_(signature),
      modules_(modules),
      request_(request),
      watcher_(watcher),
      target_(subject.pinned.target_for(device_.architecture.name())),
      blank_{.kernel = subject.pinned.kernel,
             .source = subject.source->path(),
             .device = device_.name,
             .arch = device_.architecture.name(),
             .problem = to_string(request.sizes()),
             .tolerance = subject.tolerance},
      key_(choice_key({*subject.source, subject.pinned.baseline_recipe(), subject.pinned.pins.axes,
                       subject.tolerance, blank_.device, target_, blank_.problem,
                       subject.pinned.parameters})) {}

Decision Chooser::choose() {
  if (auto cached = from_cache()) {
    return std::move(*cached);
  }
  const Space space = make_space();
  const Mode mode = service_.settings().mode;
  if (mode == Mode::baseline) {
    return adopt(untimed(space, Outcome::untuned, "the mode is baseline"));
  }
  if (space.size() == 1) {
    return keep(untimed(space, Outcome::pinned, join(space.notes(), ", ")));
  }
  if (mode == Mode::cached) {
    return adopt(
        untimed(space, Outcome::untuned, "the mode is cached, and the cache has no choice"));
  }
  const auto fall_back = [&](const Error& error, bool may_pass) {
    Decision decision =
        adopt(untimed(space, Outcome::untuned,
                      cat(error.what(), may_pass ? "; a later launch will try again" : "")));
    decision.is_final = !may_pass;
    decision.is_warning = !may_pass;
    return decision;
  };
  try {
    auto tuned = tune_in_turn(space, true);
    return tuned ? keep(std::move(*tuned)) : choose();
  } catch (const Declined& declined) {
    return fall_back(declined, declined.may_pass());
  } catch (const Error& error) {
    return fall_back(error, false);
  }
}

Decision Chooser::specialise(const Choice& so_far) {
  if (so_far.gains_nothing_without == watcher_.changing()) {
    return {};
  }
  try {
    const Space space = make_space();
    Choice fresh = space.size() == 1 ? untimed(space, Outcome::pinned, "")
                                     : tune_in_turn(space, false).value();
    if (fresh.specialisations.empty()) {
      // To remember that nothing pays for these values spares the next run the same search.
      Pick pick = fresh.general;
      for (Fold fold : so_far.specialisations.back().pick.guard.values) {
        fold.bits = request_.passed.bits(fold.position, fold.size);
        if (!watcher_.keeps_changing(fold.position)) {
          pick.guard.values.push_back(fold);
        }
      }
      fresh.specialisations.push_back({std::move(pick), fresh.report});
    }
    Choice choice = so_far;

    // One with no guard would keep later calls from ever being specialised.
    if (fresh.specialisations.front().pick.guard.empty()) {
      choice.gains_nothing_without = watcher_.changing();
    } else {
      choice.specialisations.push_back(std::move(fresh.specialisations.front()));
    }
    if (choice.specialisations.size() > max_specialisations) {
      choice.specialisations.erase(choice.specialisations.begin());
    }
    Decision decision = keep(std::move(choice));
    decision.report = std::move(fresh.report);
    return decision;
  } catch (const Error& error) {
    service_.log().debug(cat(blank_.kernel, ": the general winner stays, since ", error.what()));
    return {};
  }
}

std::optional<Decision> Chooser::from_cache() {
  const Mode mode = service_.settings().mode;
  auto choice = mode == Mode::tune || mode == Mode::cached ? service_.cache().find<Choice>(key_)
                                                           : std::nullopt;
  if (!choice || (mode == Mode::tune && choice->cut_by_budget_ms != 0 &&
                  choice->cut_by_budget_ms < subject_.budget.count())) {
    return std::nullopt;
  }
  each_report(*choice, [&](Report& report) {
    report.outcome = report.outcome == Outcome::tuned ? Outcome::cached : report.outcome;
    report.source = blank_.source;
    report.timed = 0;
    report.compiled = compiled_;
    report.seconds = WallClock(start_).seconds();
  });
  try {
    Decision decision = adopt(std::move(*choice));
    // Constraints are code, which no key can cover. A pinned assumption must hold from the start.
    const bool is_stale = !decision.plan->keeps(request_.constraints) ||
                          (decision.report.outcome == Outcome::pinned &&
                           decision.plan->is_miss(decision.plan->select(request_)));
    return is_stale && mode == Mode::tune ? std::nullopt : std::optional(std::move(decision));
  } catch (const DriverError& error) {
    // Another machine's NVRTC may have been too new for this driver.
    service_.log().warning(
        cat(blank_.kernel, ": the cached choice is passed over: ", error.what()));
    return std::nullopt;
  }
}

Space Chooser::make_space() {
  Situation situation = situation_of(request_, signature_, device_, watcher_);
  situation.is_exact = subject_.tolerance == exact;
  Space space = prepare_space(service_.compiler(), subject_, signature_, target_,
                              std::move(situation), compiled_);
  for (const std::string& note : space.notes()) {
    service_.log().debug(cat(blank_.kernel, ": ", note));
  }
  for (const std::string& warning : space.warnings()) {
    service_.log().warning(warning);
  }
  return space;
}

std::optional<Choice> Chooser::tune_in_turn(const Space& space, bool may_yield) {
  if (cuda::is_capturing(request_.shape.stream)) {
    throw Declined("a graph is being captured", Declined::Until::later);
  }
  if (!device_.unshareable.empty()) {
    throw Declined(device_.unshareable);
  }
  // Neither the stream's own work nor another's tuning counts against the budget.
  const Deadline before = std::chrono::steady_clock::now();
  cuda::synchronize(request_.shape.stream);
  const auto patience =
      std::clamp<Seconds>(6 * Seconds(subject_.budget), Seconds(60), Seconds(3600));
  const auto turn = ipc::lock_on_machine("hone-gpu-" + device_.uuid, deadline_in(patience));
  waited_ = -time_left(before);
  if (may_yield && from_cache()) {
    return std::nullopt;
  }
  if (!turn) {
    throw Declined("another process is still tuning on this GPU", Declined::Until::later);
  }
  return choice_of(space, tune(space), Outcome::tuned);
}

Tuning Chooser::tune(const Space& space) {
  auto verify_kernels = start_verify_kernels(service_.compiler(), blank_.arch);
  const Call call{signature_, request_.shape, *space.situation().baseline,
                  copy_arguments(request_.passed, signature_),
                  modules_.global_values(request_.shape.stream)};
  WorkerMeasurer measurer({worker_path(service_.settings().worker), device_.uuid,
                           take_snapshot(call, device_, service_.settings().max_memory),
                           std::move(verify_kernels), subject_.tolerance, subject_.budget});
  PoolBuilder builder(service_.compiler(), subject_.source, target_);
  std::size_t done = 0;
  const auto progress = [&](std::size_t now, std::size_t total) {
    done = now;
    service_.show_progress(blank_.kernel, now, std::max(total, now + 1));
  };
  const auto finish = [&] {
    compiled_ += builder.compiled();
    service_.show_progress(blank_.kernel, done, done);
  };
  try {
    const WallClock clock(start_ + std::chrono::duration_cast<Deadline::duration>(waited_));
    Tuning tuning = hone::tune(
        {space, Seconds(subject_.budget).count(), subject_.budget == exhaustive, progress}, builder,
        measurer, clock);
    finish();
    return tuning;
  } catch (const Error&) {
    finish();
    throw;
  }
}

Choice Chooser::untimed(const Space& space, Outcome outcome, std::string reason) {
  const Build& baseline = *space.situation().baseline;
  const Trial plain = space.trial(space.baseline(), &baseline);
  Tuning tuning{plain, plain, plain, space.pick(space.baseline(), baseline), std::nullopt, {plain}};
  tuning.limitation = std::move(reason);
  if (const Point forced = space.forced(); changes(forced) != 0) {
    const auto output =
        service_.compiler().start(subject_.source, space.recipe(forced), target_).get();
    compiled_ += output.was_compiled ? 1 : 0;
    tuning.winner = tuning.trials.emplace_back(space.trial(forced, output.build.get()));
    tuning.special_pick = space.pick(forced, *output.build);
  }
  return choice_of(space, std::move(tuning), outcome);
}

Choice Chooser::choice_of(const Space& space, Tuning tuning, Outcome outcome) const {
  Choice choice{blank_, std::move(tuning.general_pick)};
  choice.cut_by_budget_ms = tuning.cut_by_budget ? subject_.budget.count() : 0;
  Report& report = choice.report;
  report.outcome = outcome;
  report.reason = std::move(tuning.limitation);
  report.seconds = WallClock(start_).seconds();
  report.compiled = compiled_;
  report.timed = tuning.timed;
  report.baseline = std::move(tuning.baseline);
  report.winner = std::move(tuning.winner);
  report.general = std::move(tuning.general);
  report.trials = std::move(tuning.trials);
  if (tuning.special_pick) {
    report.guard = to_string(tuning.special_pick->guard, signature_);
    choice.specialisations.push_back({std::move(*tuning.special_pick), report});
  }
  // Only these can put the general winner's launch out of bounds within one size class.
  if (!subject_.pinned.parameters.empty() || request_.shape.shared_bytes != 0 ||
      request_.shape.shared_bytes_per_thread != 0) {
    choice.baseline = space.pick(space.baseline(), *space.situation().baseline);
  }
  return choice;
}

Decision Chooser::adopt(Choice choice) const {
  Decision decision{std::make_unique<const Plan>(std::move(choice), modules_)};
  decision.report = decision.plan->report(decision.plan->select(request_));
  return decision;
}

Decision Chooser::keep(Choice choice) const {
  choice.created = std::time(nullptr);
  Decision decision = adopt(std::move(choice));
  service_.cache().keep(key_, decision.plan->choice());
  return decision;
}

}  // namespace hone
