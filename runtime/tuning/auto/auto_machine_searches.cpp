// An AutoMachine's way from GPU time to a choice.
#include <sys/resource.h>
#include <unistd.h>

#include "backend/worker_measurer.hpp"
#include "support/text.hpp"
#include "tuning/auto/auto_machine.hpp"
#include "tuning/auto/paced_measurer.hpp"
#include "tuning/steps/call_facts.hpp"

namespace hone {
namespace {

// Of the GPU time that a class has used, what its trials may take.
constexpr double share_for_trials = 0.1;
// A search that was cut short goes on once it may take this many times as long.
constexpr double longer_search = 4;
constexpr int most_searches = 4;
constexpr std::uint64_t fewest_misses = 4;

/// The workers that this thread starts inherit it.
void give_way_to_application() { setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 19); }

/// The application goes on allocating, and only some of its failures can be put right.
std::size_t memory_for_trials(const Settings& settings) {
  return settings.max_memory != 0 ? settings.max_memory : cuda::free_memory() / 8 + 1;
}

}  // namespace

Seconds AutoMachine::worth() const {
  const Seconds budget = kernel_.spec().budget;
  return engine_.settings().mode != Mode::automatic
             ? budget
             : std::min(budget, Seconds(share_for_trials * account_.usage().gpu_seconds));
}

bool AutoMachine::keeps_missing() const {
  return missed_visits_ >= fewest_misses && 2 * missed_visits_ > guarded_visits_ &&
         choice_.value().gains_nothing_without != arguments_.changing();
}

bool AutoMachine::wants_search() const {
  if (number_ < next_try_ || (is_eager_ && searches_ >= most_searches)) {
    return false;
  }
  if (is_eager_) {
    return !choice_ || keeps_missing();
  }
  const KernelUsage& usage = account_.usage();
  const TrialCosts costs(account_.typical_us(), 0, records_.device().multiprocessors);
  const bool may_go_on =
      choice_ && choice_->cut_by_budget_ms != 0 &&
      worth() >= longer_search * std::chrono::milliseconds(choice_->cut_by_budget_ms);
  return (!choice_ || may_go_on || keeps_missing()) &&
         usage.gpu_seconds >= usage.retry_at_seconds &&
         worth() >= std::min<Seconds>(costs.least_search(), kernel_.spec().budget) &&
         (!account_.is_comparing() || keeps_missing()) && !autopilot_.is_short_of_memory() &&
         autopilot_.allowance().covers_worker(costs.start + 3 * costs.check);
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
  // Most of a kernel's gain comes with its first search.
  const double at_stake = account_.usage().gpu_seconds / (choice_ ? longer_search : 1);
  if (!autopilot_.claim_turn(account_, at_stake)) {
    return;
  }
  if (!prepared_) {
    start_preparing();
  } else if ((!needs_quiet_snapshot_ && !modules_.is_stateful()) ||
             is_quiet(request.shape.stream)) {
    start_search(request);
  }
  if (!choice_) {
    account_.set_reason("its tuning has begun, and goes on in later runs");
  }
}

void AutoMachine::start_preparing() {
  // Or a program that always ends too soon would begin the same compile in every run.
  const Deadline deadline = deadline_in(time_left(autopilot_.allowance().end_of_trials()) / 2);
  job_ = std::make_unique<BackgroundJob>(
      engine_.background(), nullptr, [this, deadline](const std::stop_token& cancel) {
        give_way_to_application();
        being_prepared_ = kernel_.prepare(records_.target(), {deadline, cancel});
        // No snapshot is to be held, and no worker paid for, while these compile.
        (void)start_verify_kernels(engine_.compiler(), records_.blank_report().arch, cancel).get();
        return TuningResult();
      });
  enter(State::preparing);
}

LaunchInfo AutoMachine::launch_info(const Request& request) const {
  LaunchInfo facts = launch_info_of(request, prepared_->signature, records_.device(), {});
  facts.has_pointers_in_globals =
      prepared_->spec.source->nvcc ? prepared_->names_memory : facts.has_pointers_in_globals;
  for (const Position i : arguments_.changing()) {
    facts.arguments->at(i).keeps_changing = true;
  }
  tabulate_functions(facts, prepared_->spec.pinned.parameters);
  return facts;
}

Call AutoMachine::call(const Request& request) const {
  Call made = call_of(request, prepared_->signature, *prepared_->baseline, modules_,
                      engine_.settings().isolation);
  made.original = is_pinned_ ? std::nullopt : kernel_.original(*prepared_);
  return made;
}

Goal AutoMachine::next_goal(const Request& request) {
  if (!choice_ || !keeps_missing()) {
    return {.may_yield = engine_.settings().mode != Mode::retune};
  }
  return specialisation_goal(*choice_, request.passed, arguments_.changing());
}

void AutoMachine::start_search(const Request& request) {
  const Deadline began = deadline_in({});
  Tuner own = tuner();
  own.check_means();
  Call launch = call(request);
  launch.may_wait = needs_quiet_snapshot_ || cuda::is_idle(request.shape.stream);
  auto [snapshot, filling] =
      start_snapshot(launch, own.device(), memory_for_trials(engine_.settings()));
  snapshot.layout.is_gpu_busy = true;
  const TrialCosts costs(account_.typical_us(), snapshot.layout.bytes(),
                         own.device().multiprocessors);
  const Seconds may_take = std::max(worth(), costs.least_search());
  Search search = [this, own, costs, may_take, facts = launch_info(request),
                   goal = next_goal(request),
                   held = std::make_shared<Snapshot>(std::move(snapshot))](
                      const std::stop_token& cancel) mutable {
    give_way_to_application();
    const Space space = own.prepare(facts, cancel);
    if (space.size() == 1) {
      return own.pin(space, goal);
    }
    const auto turn = own.wait_for_turn(cancel);
    if (auto theirs = goal.may_yield ? own.cached(false) : std::nullopt) {
      return goal.result_of(std::move(*theirs));
    }
    if (!turn) {
      throw Declined("another process is still tuning on this GPU", Declined::Until::later);
    }
    PoolBuilder builder(engine_.compiler(), prepared_->spec.source, own.target(), cancel);
    PacedMeasurer trials({own.measurer(std::move(*held), cancel), costs, may_take,
                          prepared_->spec.budget, account_, autopilot_.allowance(), engine_.cache(),
                          own.key(), cancel});
    Choice choice = own.tune(space, builder, trials, trials);
    if (choice.cut_by_budget_ms != 0) {
      choice.cut_by_budget_ms = std::min<std::int64_t>(
          choice.cut_by_budget_ms, std::chrono::ceil<std::chrono::milliseconds>(may_take).count());
    }
    return own.keep(std::move(choice), goal);
  };
  job_ =
      std::make_unique<BackgroundJob>(engine_.background(), std::move(filling), std::move(search));
  account_.charge(-time_left(began) + costs.timing);
  enter(State::searching);
}

void AutoMachine::tune_now(const Request& request) {
  const Deadline began = deadline_in({});
  const auto charge = [&](Account* account) { account->charge(-time_left(began)); };
  const std::unique_ptr<Account, decltype(charge)> on_any_exit(&account_, charge);
  prepared_ = prepared_ ? prepared_ : kernel_.prepare(records_.target(), {});
  Tuner own = tuner();
  const Goal goal = next_goal(request);
  const std::string conditions =
      own.conditions(kinds_of_arguments(request, prepared_->signature, own.device()));
  if (const auto untuned = searches_++ == 0 && goal.may_yield && engine_.may_tune()
                               ? own.cached_untuned(conditions)
                               : std::nullopt) {
    throw Declined(untuned->report.reason);
  }
  const Space space = own.prepare(launch_info(request));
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
  if (state_ == State::searching &&
      time_left(autopilot_.allowance().end_of_trials()) <= Seconds(0)) {
    job_->request_stop();
  }
  if (job_ == nullptr || !job_->is_done()) {
    return;
  }
  const bool was_stopped = job_->was_stopped();
  BackgroundJob::Result result = std::exchange(job_, nullptr)->take();
  if (const auto* why = std::get_if<Declined>(&result)) {
    throw was_stopped ? Declined(why->what(), Declined::Until::affordable) : *why;
  }
  if (state_ == State::preparing) {
    prepared_ = std::move(being_prepared_);
    enter(State::measuring);
    return;
  }
  // Or arguments that never settle would have it search for ever.
  account_.usage().retry_at_seconds = 2 * account_.usage().gpu_seconds;
  adopt(std::get<TuningResult>(std::move(result)).choice);
}

void AutoMachine::decline(const Declined& why) {
  job_.reset();
  if (why.until() == Declined::Until::affordable || (why.until() == Declined::Until::idle_stream &&
                                                     !std::exchange(needs_quiet_snapshot_, true))) {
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
  next_try_ = is_eager_ ? 4 * number_ + 1 : 0;
  if (in_force_.load() == nullptr) {
    account_.set_reason(why.what());
  }
  engine_.log().write(
      is_eager_ && engine_.may_tune() ? LogLevel::info : LogLevel::debug,
      cat(usage.kernel, ", ", usage.problem, ": ",
          in_force_.load() != nullptr ? "the earlier choice stays" : "the baseline runs",
          ", since ", why.what()));
  enter(why.may_pass() && engine_.may_tune() ? State::measuring : State::settled);
}

}  // namespace hone
