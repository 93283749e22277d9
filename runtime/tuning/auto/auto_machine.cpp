#include "tuning/auto/auto_machine.hpp"

#include <array>

#include "support/text.hpp"

namespace hone {
namespace {

// A visit costs about 6 us, and there is one for this much GPU time.
constexpr double visit_period_us = 2000;
// The host cannot launch faster than this, however short the kernel is.
constexpr double shortest_launch_us = 4;
// Each of the first launches is a visit, which shows what changes from one to the next.
constexpr std::uint64_t first_visits = 8;
constexpr std::uint64_t blind_period = 32;

const Signature& no_signature() {
  static const auto* const none = new Signature;
  return *none;
}

KernelUsage blank_usage(const Tuner& tuner) {
  const Report& blank = tuner.blank_report();
  return {tuner.key(), blank.kernel, blank.source, blank.device, blank.problem};
}

}  // namespace

AutoMachine::AutoMachine(Engine& engine, Tunable& kernel, Modules& modules, const SizeClass& sizes,
                         ClassQuota& quota)
    : meter_(engine.autopilot().meter(modules.context())),
      sizes_(sizes),
      engine_(engine),
      kernel_(kernel),
      modules_(modules),
      quota_(quota),
      autopilot_(engine.autopilot()),
      records_({engine, kernel.spec(), no_signature()}, sizes),
      account_(autopilot_.account(blank_usage(records_))),
      is_pinned_(kernel.spec().pinned.changes_build()),
      is_eager_((engine.settings().mode != Mode::automatic &&
                 engine.settings().mode != Mode::background) ||
                (is_pinned_ && !kernel.spec().pinned.searches_builds())),
      next_try_(static_cast<std::uint64_t>(kernel.spec().delay)),
      arguments_(kernel.parameter_sizes()) {}

Tuner AutoMachine::tuner() const {
  return {{engine_, prepared_->spec, prepared_->signature}, sizes_};
}

void AutoMachine::enter(State next) {
  constexpr std::array names{"cold", "measuring", "preparing", "searching", "loading", "settled"};
  if (next != state_ && engine_.log().enabled(LogLevel::debug)) {
    engine_.log().debug(cat(account_.usage().kernel, ": size ", to_string(sizes_), " goes from ",
                            names.at(static_cast<std::size_t>(state_)), " to ",
                            names.at(static_cast<std::size_t>(next))));
  }
  state_ = next;
}

void AutoMachine::visit(const Request& request, std::uint64_t number,
                        const std::function<void()>& plain) {
  const bool is_in_graph = cuda::is_capturing(request.shape.stream);
  auto lock = is_eager_ && !is_in_graph ? std::unique_lock(autopilot_.mutex())
              : meter_.is_tracking()    ? autopilot_.lock_briefly()
                                        : std::unique_lock(autopilot_.mutex(), std::try_to_lock);
  if (lock && is_in_graph && state_ == State::cold && account_.usage().gpu_seconds == 0) {
    account_.set_reason("it is launched from a graph");
  } else if (lock && !is_in_graph && !autopilot_.has_ended()) {
    number_ = number;
    advance(request);
    if (engine_.may_tune()) {
      launch_timed(request, plain);
      plan_next_visit();
      return;
    }
    next_visit_ = state_ == State::settled ? UINT64_MAX : 0;
  }
  lock = {};
  meter_.note_untracked();
  if (!launch_winner(request)) {
    plain();
  }
}

void AutoMachine::advance(const Request& request) {
  const cuda::RelaxedCapture relaxed;
  awaits_quiet_ = false;
  try {
    meter_.collect();
    engine_.background().tidy();
    arguments_.note(request);
    if (state_ == State::cold) {
      const Deadline began = deadline_in({});
      look_in_cache();
      autopilot_.allowance().spend_on_bookkeeping(-time_left(began));
    }
    see_to_job();
    review_comparison();
    if (state_ == State::measuring && wants_search()) {
      go_towards_search(request);
    }
    if (state_ == State::loading) {
      load(request);
    }
    if (engine_.may_tune()) {
      autopilot_.store_if_due();
    }
  } catch (const MissError&) {
    throw;
  } catch (const Declined& why) {
    decline(why);
  } catch (const Error& error) {
    decline(Declined::after(error));
  } catch (const std::exception& error) {
    decline(Declined(error.what()));
  }
}

bool AutoMachine::is_quiet(CUstream stream) {
  constexpr Seconds eager_patience{2};
  if (number_ < next_quiet_) {
    return false;
  }
  if (is_seeking_quiet_ && meter_.has_run_out()) {
    return put_off_quiet();
  }
  using Quiet = Meter::Quiet;
  const Quiet answer = !is_eager_                              ? meter_.seek_quiet(stream, account_)
                       : meter_.drains(stream, eager_patience) ? Quiet::yes
                                                               : Quiet::no;
  awaits_quiet_ = is_seeking_quiet_ = answer == Quiet::soon;
  return answer == Quiet::no ? put_off_quiet() : answer == Quiet::yes;
}

// Each try costs the application time.
bool AutoMachine::put_off_quiet() {
  is_seeking_quiet_ = false;
  next_quiet_ = number_ + quiet_gap_;
  quiet_gap_ *= 8;
  return false;
}

void AutoMachine::launch_timed(const Request& request, const std::function<void()>& plain) {
  const Winner* const winner = in_force_.load();
  bool is_miss = false;
  const auto selection = winner != nullptr ? winner->select(request, &is_miss) : std::nullopt;
  ++guarded_visits_;
  missed_visits_ += is_miss ? 1 : 0;

  CUstream stream = request.shape.stream;
  const bool may_compare = selection && !is_pinned_ && state_ != State::loading;
  if (may_compare && account_.needs_lead_in()) {
    meter_.ask_for_lead_in(stream, account_);
  }
  const Meter::Lead lead = meter_.lead(stream, account_);
  const bool is_led_in = lead == Meter::Lead::is_led;
  const bool is_timed = is_led_in || (lead == Meter::Lead::none && meter_.start(stream));
  Sample sample{number_, selection.has_value()};
  if (may_compare && is_timed) {
    sample = account_.next_in_comparison(number_, is_led_in);
  }
  sample.is_led_in = is_led_in;
  sample.route = selection ? selection->route : 0;
  is_in_comparison_ =
      account_.awaits_turn(number_) || (may_compare && !is_timed && account_.is_comparing());
  if (is_in_comparison_) {
    autopilot_.note_comparison();
  }
  if (!sample.is_winner || !winner->launch(*selection, request)) {
    plain();
  }
  if (is_timed) {
    meter_.stop(stream, account_, sample);
  } else {
    meter_.note_untracked();
  }
}

void AutoMachine::plan_next_visit() {
  const double typical_us = account_.typical_us();
  std::uint64_t period = blind_period;
  if (++visits_ < first_visits || awaits_quiet_ || is_in_comparison_ ||
      (is_eager_ && state_ == State::measuring && guarded_visits_ < first_visits)) {
    period = 1;
  } else if (typical_us != 0) {
    period = static_cast<std::uint64_t>(visit_period_us / std::max(typical_us, shortest_launch_us));
  }
  if (period > 1) {
    meter_.note_untimed();
  }
  // A fixed period could always fall on the same step of the application's own cycle.
  next_visit_ = number_ + 1 + (period > 1 ? period / 2 + visits_ * 7919 % period : 0);
}

}  // namespace hone
