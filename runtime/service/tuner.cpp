#include "service/tuner.hpp"

#include <ctime>

#include "backend/local_measurer.hpp"
#include "backend/worker_measurer.hpp"
#include "cache/keys.hpp"
#include "dispatch/guards.hpp"
#include "ipc/machine_lock.hpp"
#include "service/preparation.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::string lock_name(const cuda::Device& device) { return "hone-gpu-" + device.uuid; }

/// It counts what it has seen against the Service's total budget.
class BudgetClock final : public Clock {
 public:
  BudgetClock(detail::ServiceState& service, Seconds before) : service_(service), before_(before) {}
  BudgetClock(const BudgetClock&) = delete;
  BudgetClock& operator=(const BudgetClock&) = delete;
  ~BudgetClock() override { service_.spend(Seconds(seconds())); }

  [[nodiscard]] double seconds() const override { return (before_ - time_left(start_)).count(); }

 private:
  detail::ServiceState& service_;
  Seconds before_;
  Deadline start_ = std::chrono::steady_clock::now();
};

}  // namespace

Tuner::Tuner(detail::ServiceState& service, const Subject& subject, const Signature& signature,
             const SizeClass& sizes)
    : service_(service),
      subject_(subject),
      signature_(signature),
      target_(subject.pinned.target_for(device_.architecture.name())),
      blank_{.kernel = subject.pinned.kernel,
             .source = subject.source->path(),
             .device = device_.name,
             .arch = device_.architecture.name(),
             .problem = to_string(sizes),
             .tolerance = subject.tolerance},
      key_(choice_key({*subject.source, subject.pinned.baseline_recipe(), subject.pinned.pins.axes,
                       subject.tolerance, blank_.device, target_, blank_.problem,
                       subject.pinned.parameters})) {}

std::optional<Choice> Tuner::cached(bool takes_any) const {
  auto choice = service_.cache().find<Choice>(key_);
  if (!choice || (!takes_any && choice->cut_by_budget_ms != 0 &&
                  choice->cut_by_budget_ms < service_.affordable(subject_.budget).count())) {
    return std::nullopt;
  }
  const auto restate = [&](Report& report) {
    report.outcome = report.outcome == Outcome::tuned ? Outcome::cached : report.outcome;
    report.source = blank_.source;
    report.timed = 0;
    report.compiled = compiled_;
    report.seconds = -time_left(start_).count();
  };
  restate(choice->report);
  for (Specialisation& specialisation : choice->specialisations) {
    restate(specialisation.report);
  }
  return choice;
}

void Tuner::store(Choice& choice) const {
  choice.created = std::time(nullptr);
  pack_trials(choice);
  service_.cache().keep(key_, choice);
}

void Tuner::start_ahead(std::vector<Extent> reached) {
  const Pinned& pinned = subject_.pinned;
  const bool compiles =
      !pinned.parameters.empty() || std::ranges::any_of(all_axes(), [&](const Axis* axis) {
        return axis->compiles && !axis->on_request && pinned.searches(*axis);
      });
  // With little to search, the head start would be lost in starting what is not needed.
  if (!compiles || service_.settings().isolation == Isolation::none ||
      !device_.unshareable.empty()) {
    return;
  }
  // Of many processes that miss at once, one will tune and the rest will take its choice.
  ahead_->turn = ipc::lock_on_machine(lock_name(device_), {deadline_in({})});
  if (!ahead_->turn) {
    return;
  }
  try {
    ahead_->worker = std::make_unique<Worker>(worker_path(service_.settings().worker), "trial");
    if (!reached.empty()) {
      ahead_->worker->tell(protocol::MakeContext{device_.uuid, std::move(reached)});
    }
    service_.compiler().start_workers();
    if (service_.compiler().jobs() > 3) {
      ahead_->verify_kernels = start_verify_kernels(service_.compiler(), blank_.arch);
    }
  } catch (const UnavailableError&) {  // NOLINT(bugprone-empty-catch): the tuning will say so
  }
}

Space Tuner::prepare(Situation situation) {
  situation.is_exact = subject_.tolerance == exact;
  Space space = prepare_space(service_.compiler(), subject_, signature_, target_,
                              std::move(situation), compiled_);
  for (const std::string& note : space.notes()) {
    service_.log().debug(cat(blank_.kernel, ": ", note));
  }
  for (const std::string& warning : space.warnings()) {
    service_.log().warning(warning);
  }
  preparing_ = -time_left(start_);
  ahead_->turn.reset();  // nobody is to wait for this launch's stream
  return space;
}

void Tuner::check_means() const {
  if (service_.affordable(subject_.budget).count() == 0) {
    throw Declined("the time for all tunings is used up; raise HONE_TOTAL_BUDGET");
  }
  if (service_.settings().isolation == Isolation::none) {
    // With no worker, no variant would compile, and the baseline would be stored as the winner.
    Worker(worker_path(service_.settings().worker), "compile").greet({});
  } else if (!device_.unshareable.empty()) {
    throw Declined(device_.unshareable + "; see HONE_ISOLATION");
  }
}

Finding Tuner::tune(const Space& space, const TakeSnapshot& take, const Conclude& conclude,
                    bool may_yield, const std::atomic<bool>* cancelled) {
  const auto longest =
      std::clamp<Seconds>(6 * Seconds(subject_.budget), Seconds(60), Seconds(3600));
  const Patience patience{deadline_in(longest), cancelled};
  const auto turn = ipc::lock_on_machine(lock_name(device_), patience);
  if (auto theirs = may_yield ? cached(false) : std::nullopt) {
    return conclude(std::move(*theirs));
  }
  if (!turn) {
    throw Declined("another process is still tuning on this GPU", Declined::Until::later);
  }
  const std::chrono::milliseconds budget = service_.affordable(subject_.budget);
  Tuning tuning = search(space, take, budget, cancelled);
  if (patience.is_cancelled()) {
    // Its last trials may have been cut off, and taken for hangs.
    throw Declined("the tuning was cancelled");
  }
  const bool was_cut = tuning.cut_by_budget;
  Choice choice = choice_of(space, std::move(tuning), Outcome::tuned);
  choice.cut_by_budget_ms = was_cut ? budget.count() : 0;
  Finding finding = conclude(std::move(choice));
  store(finding.choice);
  return finding;
}

Tuning Tuner::search(const Space& space, const TakeSnapshot& take, std::chrono::milliseconds budget,
                     const std::atomic<bool>* cancelled) {
  // Neither the stream's own work nor another's tuning counts against the budget.
  // The baseline must be compiled anyway, and a slow one is not to leave the search with nothing.
  const Seconds charged = std::min<Seconds>(preparing_, Seconds(budget) / 4);
  const BudgetClock clock(service_, charged);
  auto verify_kernels = ahead_->verify_kernels.valid()
                            ? std::move(ahead_->verify_kernels)
                            : start_verify_kernels(service_.compiler(), blank_.arch);
  auto snapshot = take();
  std::unique_ptr<Measurer> measurer;
  if (auto* const local = std::get_if<LocalSnapshot>(&snapshot)) {
    measurer = std::make_unique<LocalMeasurer>(device_, std::move(*local),
                                               std::move(verify_kernels), subject_.tolerance);
  } else {
    measurer = std::make_unique<WorkerMeasurer>(
        WorkerMeasurer::Setup{worker_path(service_.settings().worker), device_,
                              std::get<Snapshot>(std::move(snapshot)), std::move(verify_kernels),
                              subject_.tolerance, budget, cancelled, std::move(ahead_->worker)});
  }
  PoolBuilder builder(service_.compiler(), subject_.source, target_, cancelled);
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
    Tuning tuning =
        hone::tune({space, Seconds(budget).count(), subject_.budget == exhaustive, progress},
                   builder, *measurer, clock);
    finish();
    const double ended = clock.seconds();
    measurer.reset();
    tuning.profile.before -= charged.count();  // leaves the snapshot's time
    log_profile(tuning.profile, clock.seconds() - ended);
    return tuning;
  } catch (const Error&) {
    finish();
    throw;
  }
}

void Tuner::log_profile(const Profile& profile, double ending) const {
  const auto phase = [](const Profile::Phase& spent) {
    return cat(fixed(spent.whole, 3), " (compiles ", fixed(spent.compiles, 3), ", trials ",
               fixed(spent.trials, 3), ')');
  };
  service_.log().debug(
      cat(blank_.kernel, ": seconds for the baseline's compile ", fixed(preparing_.count(), 3),
          ", the snapshot ", fixed(profile.before, 3), ", the reference ",
          fixed(profile.reference, 3), ", the search ", phase(profile.search), ", the races ",
          phase(profile.races), ", the worker's end ", fixed(ending, 3)));
}

Choice Tuner::untimed(const Space& space, Outcome outcome, std::string reason) {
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

Choice Tuner::choice_of(const Space& space, Tuning tuning, Outcome outcome) const {
  Choice choice{blank_, std::move(tuning.general_pick)};
  Report& report = choice.report;
  report.outcome = outcome;
  report.reason = std::move(tuning.limitation);
  report.seconds = -time_left(start_).count();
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
  const ShapeData& shape = space.situation().shape;
  // Only these can put the general winner's launch out of bounds within one size class.
  if (!subject_.pinned.parameters.empty() || shape.shared_bytes != 0 ||
      shape.shared_bytes_per_thread != 0) {
    choice.baseline = space.pick(space.baseline(), *space.situation().baseline);
  }
  return choice;
}

}  // namespace hone
