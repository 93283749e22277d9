// An AutoMachine's way from a choice to a winner that is in force, or has been dropped.
#include "tuning/auto/auto_machine.hpp"
#include "tuning/auto/comparison.hpp"

namespace hone {
namespace {

constexpr const char* not_faster = "its winner was not faster inside the application";

std::optional<double> gain_by_tolerance(const Report& report) {
  const auto& offer = report.with_tolerance;
  return offer && offer->time_us && report.winner.time_us
             ? std::optional(*report.winner.time_us / *offer->time_us)
             : std::nullopt;
}

}  // namespace

void AutoMachine::look_in_cache() {
  const Mode mode = engine_.settings().mode;
  if (const std::string obstacle = kernel_.obstacle(); !obstacle.empty()) {
    throw Declined(obstacle);
  }
  auto choice = mode == Mode::retune || mode == Mode::baseline
                    ? std::nullopt
                    : records_.cached(!is_eager_ || !engine_.may_tune());
  if (choice) {
    adopt(std::move(*choice));
    return;
  }
  if (mode == Mode::require && !records_.cached_untuned()) {
    engine_.report_miss(account_.usage().kernel, records_.key_parts());
  }
  // An earlier run's reason holds until this one has another.
  const KernelUsage& usage = account_.usage();
  if (usage.reason.empty() || usage.gpu_seconds == 0) {
    account_.set_reason("it has not yet run for long enough to pay for its tuning");
  }
  const bool applies_pins = is_pinned_ && mode != Mode::require;
  enter(engine_.may_tune() || applies_pins ? State::measuring : State::settled);
}

void AutoMachine::adopt(Choice choice) {
  if (engine_.logs_trials() || engine_.log().enabled(LogLevel::debug)) {
    unpack_trials(choice);
  }
  choice_ = std::move(choice);
  has_logged_ = false;
  guarded_visits_ = missed_visits_ = 0;
  enter(State::loading);
}

void AutoMachine::load(const Request& request) {
  Choice& choice = choice_.value();
  std::vector<Report*> reports = winning_reports(choice);
  const bool gains = !reports.empty();
  if (!gains) {
    reports.push_back(&choice.report);
  }
  const Report& report = *reports.front();
  account_.usage().with_tolerance = gain_by_tolerance(report);
  if (!gains && !is_pinned_) {
    in_force_ = nullptr;
    account_.set_reason(report.reason == not_faster ? not_faster : "no variant was faster");
    engine_.log_choice(is_eager_ ? LogLevel::info : LogLevel::debug, report);
  } else if (is_quiet(request.shape.stream)) {
    const Deadline began = deadline_in({});
    in_force_ = winners_.emplace_back(std::make_unique<Winner>(choice, is_pinned_, modules_)).get();
    account_.set_winner(winner_identity(choice), report.winner.flags, overlaps(choice),
                        std::ranges::max(reports, {}, &Report::speedup)->speedup());
    autopilot_.allowance().spend_on_bookkeeping(-time_left(began));
    if (is_pinned_ || !engine_.may_tune()) {
      for (const Report* each : reports) {
        engine_.log_choice(LogLevel::info, *each);
      }
    } else if (account_.is_comparing()) {
      Report unseen = *reports.back();
      unseen.reason = "in trials; it is yet to be timed inside the application";
      engine_.log_choice(is_eager_ ? LogLevel::info : LogLevel::debug, unseen);
    }
  } else {
    if (awaits_quiet_) {
      autopilot_.note_comparison();
    }
    return;
  }
  guarded_visits_ = missed_visits_ = 0;
  enter(engine_.may_tune() ? State::measuring : State::settled);
  review_comparison();
}

void AutoMachine::review_comparison() {
  const KernelUsage& usage = account_.usage();
  if (in_force_.load() == nullptr || state_ == State::loading || is_pinned_) {
    return;
  }
  if (usage.comparison == Comparison::not_faster) {
    drop_winner();
  } else if (usage.comparison == Comparison::faster && !std::exchange(has_logged_, true) &&
             engine_.may_tune()) {
    report_seen_gain();
  }
}

// The winners of one class take their turns with the baseline together, and share the figure.
void AutoMachine::report_seen_gain() {
  Choice& choice = choice_.value();
  const double baseline_us = credible_baseline_us(account_.usage());
  const double speed_up = account_.usage().speed_up.value_or(1);
  bool has_changed = false;
  for (Report* report : winning_reports(choice, account_.usage().compared_routes)) {
    const double stored_speed_up = report->speedup();
    restate_times(*report, baseline_us, speed_up);
    engine_.log_choice(LogLevel::info, *report);
    has_changed |= report->speedup() != stored_speed_up;
    if (choice.report.winner.flags == report->winner.flags) {
      restate_times(choice.report, baseline_us, speed_up);
    }
  }
  if (has_changed) {
    records_.amend(choice);
  }
}

void AutoMachine::drop_winner() {
  in_force_ = nullptr;
  job_.reset();
  account_.set_reason(not_faster);
  Choice rest = choice_.value();
  if (demote(rest, not_faster) && engine_.may_tune()) {
    records_.amend(rest);
  }
  adopt(std::move(rest));
}

}  // namespace hone
