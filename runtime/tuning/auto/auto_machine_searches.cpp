// An AutoMachine's way from GPU time to a choice.
#include "backend/worker_measurer.hpp"
#include "support/build_info.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "support/thread.hpp"
#include "tuning/auto/auto_machine.hpp"
#include "tuning/auto/paced_search.hpp"
#include "tuning/steps/call_facts.hpp"

namespace hone {
namespace {

// Of the GPU time that a class has used, what its trials may take.
constexpr double share_for_trials = 0.1;
constexpr const char* has_begun = "its tuning has begun, and goes on in later runs";
constexpr int most_searches = 4;
constexpr std::uint64_t fewest_misses = 4;

/// Jobs' workers have the lowest priority, so one may run out of time only because the cores are
/// busy.
auto put_off_if_slow(const auto& job) {
  return [job](const std::stop_token& cancel) -> TuningResult {
    try {
      return job(cancel);
    } catch (const CompileTimedOut& slow) {
      throw Declined(slow.what(), Declined::Until::later);
    } catch (const OutOfTime& slow) {
      throw Declined(slow.what(), Declined::Until::later);
    }
  };
}

}  // namespace

Seconds AutoMachine::worth() const {
  const Seconds budget = kernel_.spec().budget;
  return engine_.settings().mode != Mode::automatic
             ? budget
             : std::min(budget, Seconds(share_for_trials * account_.usage().gpu_seconds));
}

bool AutoMachine::keeps_missing() const {
  return choice_ && !choice_->specialisations.empty() && missed_visits_ >= fewest_misses &&
         2 * missed_visits_ > guarded_visits_ &&
         choice_->gains_nothing_without != arguments_.changing();
}

bool AutoMachine::wants_search() const {
  if (number_ < next_try_ || (is_eager_ && searches_ >= most_searches)) {
    return false;
  }
  if (is_eager_) {
    return !choice_ || keeps_missing();
  }
  const KernelUsage& usage = account_.usage();
  const bool may_go_on =
      choice_ && choice_->cut_by_budget_ms != 0 &&
      worth() >= longer_search * std::chrono::milliseconds(choice_->cut_by_budget_ms);
  return (!choice_ || may_go_on || keeps_missing()) &&
         usage.gpu_seconds >= usage.retry_at_seconds &&
         worth() >= std::min<Seconds>(costs_of(0).least_search(), kernel_.spec().budget) &&
         (!account_.is_comparing() || keeps_missing()) && !autopilot_.is_short_of_memory();
}

TrialCosts AutoMachine::costs_of(std::uint64_t snapshot_bytes) const {
  return {account_.typical_us(), snapshot_bytes, records_.device().multiprocessors};
}

void AutoMachine::go_towards_search(const Request& request) {
  if (const int limit = engine_.settings().max_classes; !quota_.admit(sizes_, limit)) {
    throw Declined("the kernel has reached its limit of size classes; raise HONE_MAX_CLASSES");
  }
  if (is_eager_) {
    if (is_quiet(request.shape.stream)) {
      tune_now(request);
    } else {
      account_.set_reason("its stream stayed busy");
    }
    return;
  }
  if (const TrialCosts costs = costs_of(0);
      !autopilot_.allowance().covers_worker(costs.start + 3 * costs.check)) {
    if (const KernelUsage& usage = account_.usage();
        !choice_ && usage.reason != has_begun && usage.retry_at_seconds == 0) {
      account_.set_reason(too_short_for_trials);
    }
    return;
  }
  // Most of a kernel's gain comes with its first search.
  const double at_stake = account_.usage().gpu_seconds / (choice_ ? longer_search : 1);
  if (!autopilot_.claim_turn(account_, at_stake)) {
    return;
  }
  prepared_ = prepared_ ? prepared_ : recall_preparation();
  if (!prepared_) {
    start_preparing();
  } else if ((!needs_quiet_snapshot_ && !modules_.is_stateful()) ||
             is_quiet(request.shape.stream)) {
    start_search(request);
    if (!choice_) {
      account_.set_reason(has_begun);
    }
  }
  // One that never gets as far as a job is not to keep others waiting in later runs.
  if (job_ != nullptr) {
    account_.usage().claim_seconds = at_stake;
  }
}

std::string AutoMachine::preparation_key() const {
  return Hasher().add(records_.key()).add(build_info::id).digest();
}

// Many programs queue all their launches at once, so a snapshot cannot wait for a job.
std::shared_ptr<const Prepared> AutoMachine::recall_preparation() const {
  auto signature = engine_.cache().find<Signature>(preparation_key());
  auto baseline = engine_.cache().find<Build>(preparation_key());
  return signature && baseline ? std::make_shared<const Prepared>(
                                     Prepared{kernel_.spec(), std::move(*signature),
                                              std::make_shared<Build>(std::move(*baseline))})
                               : nullptr;
}

std::shared_ptr<const Prepared> AutoMachine::prepare_in_job(const std::stop_token& cancel) const {
  start_workers_at_lowest_priority();
  // Or a program that always ends too soon would begin the same compile in every run.
  const Deadline deadline = deadline_in(time_left(autopilot_.allowance().end_of_trials()) / 2);
  auto prepared = kernel_.prepare(records_.target(), {deadline, cancel});
  // No worker is to be paid for while these compile.
  (void)start_verify_kernels(engine_.compiler(), records_.blank_report().arch, cancel).get();
  engine_.cache().keep(preparation_key(), prepared->signature);
  engine_.cache().keep(preparation_key(), *prepared->baseline);
  return prepared;
}

void AutoMachine::start_preparing() {
  const auto job = [this](const std::stop_token& cancel) {
    newly_prepared_ = prepare_in_job(cancel);
    return TuningResult();
  };
  job_ = std::make_unique<BackgroundJob>(engine_.background(), nullptr, put_off_if_slow(job));
  enter(State::preparing);
}

LaunchInfo AutoMachine::launch_info(const Request& request) const {
  LaunchInfo facts = launch_info_of(request, prepared_->signature, records_.device(), modules_,
                                    arguments_.changing());
  tabulate_functions(facts, prepared_->spec.pinned.parameters);
  return facts;
}

Call AutoMachine::call(const Request& request) const {
  Call made = call_of(request, prepared_->signature, *prepared_->baseline, modules_,
                      engine_.settings().isolation);
  made.variables = kernel_.variables(*prepared_);
  made.original = is_pinned_ ? std::nullopt : kernel_.original();
  return made;
}

Goal AutoMachine::next_goal(const Request& request) {
  if (!keeps_missing()) {
    return {.may_yield = engine_.settings().mode != Mode::retune};
  }
  return specialisation_goal(choice_.value(), request.passed, modules_.steady_bytes(),
                             arguments_.changing());
}

void AutoMachine::start_search(const Request& request) {
  // In a trial it would wait in vain, and take the GPU from the application meanwhile.
  if (prepared_->baseline->traits.accesses.communicates && meter_.has_many_streams() &&
      engine_.settings().mode == Mode::automatic) {
    throw Declined("it may wait for a kernel of another stream; HONE_MODE=tune tries it");
  }
  const Deadline began = deadline_in({});
  auto order = std::make_shared<SearchOrder>(*prepared_, engine_, sizes_);
  order->tuner.check_means();
  order->facts = launch_info(request);
  order->goal = next_goal(request);
  Call launch = call(request);
  // The application's stream makes the copy, and waits while it crosses the bus.
  launch.max_pinned_bytes = std::uint64_t{32} << 20U;
  launch.may_wait = needs_quiet_snapshot_ || cuda::is_idle(request.shape.stream);
  auto [snapshot, filling] = start_snapshot(
      launch, records_.device(), memory_beside_application(engine_.settings().max_memory));
  order->costs = costs_of(snapshot.layout.bytes());
  order->worth = length_of_search(worth(), order->costs, choice_ ? choice_->cut_by_budget_ms : 0,
                                  autopilot_.allowance().is_long_run());
  order->snapshot = std::move(snapshot);
  account_.charge(-time_left(began) + order->costs.timing);
  const auto job = [this, order](const std::stop_token& cancel) {
    newly_prepared_ = prepare_in_job(cancel);
    return search_at_pace(*order, *newly_prepared_, account_, cancel);
  };
  job_ = std::make_unique<BackgroundJob>(engine_.background(), std::move(filling),
                                         put_off_if_slow(job));
  enter(State::searching);
}

void AutoMachine::tune_now(const Request& request) {
  const Deadline began = deadline_in({});
  const auto charge = [&](Account* account) {
    const Seconds took = -time_left(began);
    autopilot_.allowance().forgive(took);
    account->charge(took);
  };
  const std::unique_ptr<Account, decltype(charge)> on_any_exit(&account_, charge);
  prepared_ = prepared_ ? prepared_ : kernel_.prepare(records_.target(), {});
  Tuner own = tuner();
  own.count_against_budget(-time_left(began));
  const Goal goal = next_goal(request);
  const std::string conditions =
      own.conditions(kinds_of_arguments(request, prepared_->signature, own.device()));
  if (const auto untuned = searches_++ == 0 && goal.may_yield && engine_.may_tune()
                               ? own.cached_untuned(conditions)
                               : std::nullopt) {
    throw Declined(untuned->report.reason);
  }
  const Space space = own.prepare(with_globals_of(*prepared_, launch_info(request)));
  if (auto choice = own.without_search(space)) {
    adopt(choice->report.outcome == Outcome::pinned ? own.keep(std::move(*choice), goal).choice
                                                    : std::move(*choice));
    return;
  }
  try {
    own.check_means();
    adopt(own.tune(space, call(request), goal, {}).choice);
  } catch (const Declined& why) {
    if (!choice_) {
      own.remember(space, why, conditions);
    }
    throw;
  }
}

void AutoMachine::see_to_job() {
  if (job_ == nullptr || !job_->is_done()) {
    return;
  }
  BackgroundJob::Result result = std::exchange(job_, nullptr)->take();
  if (newly_prepared_) {
    prepared_ = std::exchange(newly_prepared_, nullptr);
  }
  if (const auto* why = std::get_if<Declined>(&result)) {
    throw *why;
  }
  if (state_ == State::preparing) {
    enter(State::measuring);
    return;
  }
  // Or arguments that never settle would have it search for ever.
  account_.usage().retry_at_seconds = 2 * account_.usage().gpu_seconds;
  account_.usage().claim_seconds = 0;
  adopt(std::get<TuningResult>(std::move(result)).choice);
}

void AutoMachine::decline(const Declined& why) {
  job_.reset();
  if (why.until() == Declined::Until::affordable || (why.until() == Declined::Until::idle_stream &&
                                                     !std::exchange(needs_quiet_snapshot_, true))) {
    engine_.log().debug(
        cat(account_.usage().kernel, ": its search is put off, since ", why.what()));
    enter(State::measuring);
    return;
  }
  if (engine_.settings().mode == Mode::require && state_ == State::loading) {
    throw MissError(
        cat(account_.usage().kernel,
            ": the mode is require, and the cached choice cannot be loaded: ", why.what()));
  }
  KernelUsage& usage = account_.usage();
  usage.retry_at_seconds = std::max(usage.gpu_seconds, 1e-9) * (why.may_pass() ? 1.5 : 8);
  usage.claim_seconds = 0;
  next_try_ = is_eager_ ? 4 * number_ + 1 : 0;
  if (in_force_.load() == nullptr) {
    account_.set_reason(why.what());
  }
  engine_.log().write(
      is_eager_ && engine_.may_tune() ? LogLevel::info : LogLevel::debug,
      cat(usage.kernel, ", ", usage.problem, ": ",
          in_force_.load() != nullptr ? "the earlier choice stays" : "the baseline runs",
          ", since ", why.what()));
  if (state_ == State::loading && why.may_pass()) {
    (void)put_off_quiet();
  } else {
    enter(why.may_pass() && engine_.may_tune() ? State::measuring : State::settled);
  }
}

}  // namespace hone
