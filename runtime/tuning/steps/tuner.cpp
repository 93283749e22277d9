#include "tuning/steps/tuner.hpp"

#include "backend/local_measurer.hpp"
#include "backend/worker_measurer.hpp"
#include "dispatch/guards.hpp"
#include "ipc/machine_lock.hpp"
#include "support/text.hpp"
#include "support/trace.hpp"
#include "tuning/steps/preparation.hpp"

namespace hone {
namespace {

std::string lock_name(const cuda::Device& device) { return "hone-gpu-" + device.uuid; }

/// It counts what it has seen against the Service's total budget.
class BudgetClock final : public Clock {
 public:
  BudgetClock(Engine& engine, Seconds before) : engine_(engine), before_(before) {}
  BudgetClock(const BudgetClock&) = delete;
  BudgetClock& operator=(const BudgetClock&) = delete;
  ~BudgetClock() override { engine_.spend(Seconds(seconds())); }

  [[nodiscard]] double seconds() const override { return (before_ - time_left(start_)).count(); }

 private:
  Engine& engine_;
  Seconds before_;
  Deadline start_ = std::chrono::steady_clock::now();
};

}  // namespace

void Tuner::start_ahead(std::vector<Extent> reached) {
  // With little to search, the head start would be lost in starting what is not needed.
  if (!spec_.pinned.searches_builds() || engine_.settings().isolation == Isolation::none ||
      !device_.unshareable.empty()) {
    return;
  }
  // Of many processes that miss at once, one will tune and the rest will take its choice.
  ahead_->turn = ipc::lock_on_machine(lock_name(device_), {deadline_in({})});
  if (!ahead_->turn) {
    return;
  }
  try {
    ahead_->worker = std::make_unique<Worker>(worker_path(engine_.settings().worker), "trial");
    if (!reached.empty()) {
      ahead_->worker->tell(protocol::MakeContext{device_.uuid, std::move(reached)});
    }
    engine_.compiler().start_workers();
    if (engine_.compiler().jobs() > 3) {
      ahead_->verify_kernels = start_verify_kernels(engine_.compiler(), blank_.arch);
    }
  } catch (const UnavailableError&) {  // NOLINT(bugprone-empty-catch): the tuning will say so
  }
}

Space Tuner::prepare(LaunchInfo launch_info, const std::stop_token& cancel) {
  const TraceRange range(cat("compile the baseline of ", blank_.kernel));
  launch_info.precision = spec_.tolerance;
  Space space = prepare_space(engine_.compiler(), spec_, signature_, target_,
                              std::move(launch_info), compiled_, cancel);
  source_ = source_of_variants(spec_, *space.launch_info().baseline);
  if (source_ != spec_.source) {
    engine_.log().debug(
        cat(blank_.kernel, ": it compiles slowly, so its variants come from its PTX"));
  }
  for (const std::string& note : space.notes()) {
    engine_.log().debug(cat(blank_.kernel, ": ", note));
  }
  for (const std::string& warning : space.warnings()) {
    engine_.log().warning(warning);
  }
  preparing_ = -time_left(start_);
  ahead_->turn.reset();  // nobody is to wait for this launch's stream
  return space;
}

void Tuner::check_means() const {
  if (engine_.affordable(spec_.budget).count() == 0) {
    throw Declined("the time for all tunings is used up; raise HONE_TOTAL_BUDGET");
  }
  if (engine_.settings().isolation == Isolation::none) {
    // With no worker, no variant would compile, and the baseline would be stored as the winner.
    Worker(worker_path(engine_.settings().worker), "compile").greet({});
  } else if (!device_.unshareable.empty()) {
    throw Declined::lastingly(device_.unshareable + "; see HONE_ISOLATION");
  }
}

Seconds Tuner::longest_wait() const {
  return std::clamp<Seconds>(6 * Seconds(spec_.budget), Seconds(60), Seconds(3600));
}

std::optional<Descriptor> Tuner::wait_for_turn(const Patience& patience) const {
  return ipc::lock_on_machine(lock_name(device_), patience);
}

TuningResult Tuner::in_turn(const Goal& goal, const std::stop_token& cancel,
                            const std::function<Choice()>& find) const {
  const auto turn = wait_for_turn({deadline_in(longest_wait()), cancel});
  if (auto theirs = goal.may_yield ? cached(false) : std::nullopt) {
    return goal.result_of(std::move(*theirs));
  }
  if (!turn) {
    throw Declined("another process is still tuning on this GPU", Declined::Until::later);
  }
  return keep(find(), goal);
}

TuningResult Tuner::tune(const Space& space, TrialData data, const Goal& goal,
                         const std::stop_token& cancel) {
  const TraceRange range(cat("tune ", blank_.kernel));
  return in_turn(goal, cancel, [&] { return search_alone(space, std::move(data), cancel); });
}

Choice Tuner::search_alone(const Space& space, TrialData data, const std::stop_token& cancel) {
  budget_ = engine_.affordable(spec_.budget);
  const BudgetClock clock(engine_, charged());
  std::unique_ptr<Measurer> trials = measurer(std::move(data), cancel);
  PoolBuilder builder(engine_.compiler(), source_, target_, cancel);
  Tuning tuning;
  try {
    tuning = search(space, builder, *trials, clock);
  } catch (const Error&) {
    compiled_ += builder.compiled();
    throw;
  }
  compiled_ += builder.compiled();
  const double ended = clock.seconds();
  trials.reset();
  tuning.profile.before -= charged().count();  // leaves the snapshot's time
  log_profile(tuning.profile, clock.seconds() - ended);
  if (cancel.stop_requested()) {
    // Its last trials may have been cut off, and taken for hangs.
    throw Declined::cancelled();
  }
  return choice_of(space, std::move(tuning), Outcome::tuned);
}

Choice Tuner::tune(const Space& space, Builder& builder, Measurer& measurer) {
  return tune(space, builder, measurer, BudgetClock(engine_, charged()));
}

Choice Tuner::tune(const Space& space, Builder& builder, Measurer& measurer, const Clock& clock) {
  const double began = clock.seconds();
  Tuning tuning = search(space, builder, measurer, clock);
  tuning.profile.before -= began;
  log_profile(tuning.profile, 0);
  return choice_of(space, std::move(tuning), Outcome::tuned);
}

// Neither the stream's own work nor another's tuning counts against the budget. The baseline must
// be compiled anyway, and a slow one is not to leave the search with nothing.
Seconds Tuner::charged() const {
  return spent_before_ + std::min<Seconds>(preparing_, Seconds(budget_) / 4);
}

std::unique_ptr<Measurer> Tuner::measurer(TrialData data, const std::stop_token& cancel) {
  auto verify_kernels = ahead_->verify_kernels.valid()
                            ? std::move(ahead_->verify_kernels)
                            : start_verify_kernels(engine_.compiler(), blank_.arch, cancel);
  if (const auto* const call = std::get_if<Call>(&data)) {
    const TraceRange range("snapshot");
    const std::size_t max_memory = engine_.settings().max_memory;
    if (call->is_in_place) {
      return std::make_unique<LocalMeasurer>(device_,
                                             take_local_snapshot(*call, device_, max_memory),
                                             std::move(verify_kernels), spec_.tolerance);
    }
    Snapshot snapshot = take_snapshot(*call, device_, max_memory);
    data.emplace<Snapshot>(std::move(snapshot));
  }
  return std::make_unique<WorkerMeasurer>(WorkerMeasurer::Setup{
      worker_path(engine_.settings().worker), device_, std::get<Snapshot>(std::move(data)),
      std::move(verify_kernels), spec_.tolerance, budget_, cancel, std::move(ahead_->worker)});
}

Tuning Tuner::search(const Space& space, Builder& builder, Measurer& measurer,
                     const Clock& clock) const {
  const TraceRange range("search");
  std::size_t done = 0;
  const auto progress = [&](std::size_t now, std::size_t total) {
    done = now;
    engine_.show_progress(blank_.kernel, now, std::max(total, now + 1));
  };
  try {
    Tuning tuning =
        hone::tune({space, Seconds(budget_).count(), spec_.budget == exhaustive, progress}, builder,
                   measurer, clock);
    engine_.show_progress(blank_.kernel, done, done);
    return tuning;
  } catch (const Error&) {
    engine_.show_progress(blank_.kernel, done, done);
    throw;
  }
}

void Tuner::log_profile(const Profile& profile, double ending) const {
  const auto phase = [](const Profile::Phase& spent) {
    return cat(fixed(spent.whole, 3), " (compiles ", fixed(spent.compiles, 3), ", trials ",
               fixed(spent.trials, 3), ')');
  };
  engine_.log().debug(cat(blank_.kernel, ": seconds for the baseline's compile ",
                          fixed(preparing_.count(), 3), ", the snapshot ", fixed(profile.before, 3),
                          ", the reference ", fixed(profile.reference, 3), ", the search ",
                          phase(profile.search), ", the races ", phase(profile.races),
                          ", the worker's end ", fixed(ending, 3)));
}

Choice Tuner::untimed(const Space& space, Outcome outcome, std::string reason) {
  const Build& baseline = *space.launch_info().baseline;
  const Trial plain = space.trial(space.baseline(), &baseline);
  Tuning tuning{plain,        plain,  plain, space.compiled(space.baseline(), baseline),
                std::nullopt, {plain}};
  tuning.limitation = std::move(reason);
  if (const Point forced = space.forced(); changes(forced) != 0) {
    const auto output = engine_.compiler().start(spec_.source, space.recipe(forced), target_).get();
    compiled_ += output.was_compiled ? 1 : 0;
    tuning.winner = tuning.trials.emplace_back(space.trial(forced, output.build.get()));
    tuning.special_variant = space.compiled(forced, *output.build);
  }
  return choice_of(space, std::move(tuning), outcome);
}

std::optional<Choice> Tuner::without_search(const Space& space) {
  const Mode mode = engine_.settings().mode;
  if (mode == Mode::baseline) {
    return untimed(space, Outcome::untuned, "the mode is baseline");
  }
  if (space.size() == 1) {
    return untimed(space, Outcome::pinned, join(space.notes(), ", "));
  }
  if (mode == Mode::cached) {
    return untimed(space, Outcome::untuned, "the mode is cached, and the cache has no choice");
  }
  return std::nullopt;
}

TuningResult Tuner::pin(const Space& space, const Goal& goal) {
  return keep(untimed(space, Outcome::pinned, ""), goal);
}

Choice Tuner::choice_of(const Space& space, Tuning tuning, Outcome outcome) const {
  Choice choice{blank_, std::move(tuning.general_variant)};
  Report& report = choice.report;
  choice.cut_by_budget_ms = tuning.cut_by_budget ? budget_.count() : 0;
  report.outcome = outcome;
  report.reason = std::move(tuning.limitation);
  report.seconds = -time_left(start_).count();
  report.compiled = compiled_;
  report.timed = tuning.timed;
  report.baseline = std::move(tuning.baseline);
  report.winner = std::move(tuning.winner);
  report.general = std::move(tuning.general);
  report.trials = std::move(tuning.trials);
  report.with_tolerance = std::move(tuning.with_tolerance);
  if (tuning.special_variant) {
    const Guard& guard = tuning.special_variant->guard;
    report.guard = guard.empty() ? "no graph capture" : to_string(guard, signature_);
    choice.specialisations.push_back({std::move(*tuning.special_variant), report});
  }
  const ShapeData& shape = space.launch_info().shape;
  // Only these can put the general winner's launch out of bounds within one size class. And a
  // winner that is timed inside the application may have to give way to the baseline.
  if (spec_.source->nvcc || engine_.settings().mode == Mode::automatic ||
      !spec_.pinned.parameters.empty() || shape.shared_bytes != 0 ||
      shape.shared_bytes_per_thread != 0 || shape.attributes.is_cooperative ||
      choice.general.launch.tiling || !choice.general.guard.empty()) {
    choice.baseline = space.compiled(space.baseline(), *space.launch_info().baseline);
  }
  return choice;
}

}  // namespace hone
