#include "tuning/auto/paced_measurer.hpp"

#include <algorithm>
#include <array>

#include "backend/worker.hpp"

namespace hone {
namespace {

// These were measured on an H200: see "Mode auto" in docs/internals.md.
constexpr Seconds switch_cost{0.35e-3};
constexpr Seconds context_cost{0.012};
constexpr double bytes_a_second_a_multiprocessor = 20e9;
// Of a trial's own wall clock, the least that a busy application loses.
constexpr double least_share = 0.2;
// Times that differ by more are of another problem.
constexpr double same_problem = 1.25;

bool is_same_problem(const Reference& one, const Reference& other) {
  const auto [least, most] = std::minmax({median(one.times_us), median(other.times_us)});
  return most <= same_problem * least;
}

bool shows_errors(const Reference& reference) {
  return reference.unstable.empty() && reference.uniform.empty();
}

bool shows_less(const Reference& one, const Reference& other) {
  return std::ranges::any_of(
      std::array{&Reference::unstable, &Reference::uniform, &Reference::hides_fusion},
      [&](auto gap) { return !(one.*gap).empty() && (other.*gap).empty(); });
}

}  // namespace

TrialCosts::TrialCosts(double kernel_us, std::uint64_t snapshot_bytes, int multiprocessors) {
  const Seconds kernel(1e-6 * kernel_us);
  const Seconds copy(2 * static_cast<double>(snapshot_bytes) /
                     (bytes_a_second_a_multiprocessor * multiprocessors));
  // The memory is restored, the kernel runs, and the memory is compared.
  const Seconds run = 2 * switch_cost + 2 * copy + kernel;
  timing = switch_cost + copy + 2 * std::max(kernel, Seconds(100e-6));
  check = 2 * switch_cost + 2 * run + 2 * timing;
  start = context_cost + 8 * run + 2 * timing;
}

Seconds length_of_search(Seconds worth, const TrialCosts& costs, std::int64_t last_ms,
                         bool is_long_run) {
  const Seconds next_step = longer_search * std::chrono::milliseconds(last_ms);
  return std::max(costs.least_search(), is_long_run ? worth : std::min(worth, next_step));
}

void PacedMeasurer::await(Seconds cost) {
  const Deadline began = deadline_in({});
  if (time_left(setup_.allowance.end_of_trials()) <= Seconds(0) ||
      !setup_.allowance.await(cost, setup_.cancel)) {
    throw Declined("the run cannot afford more trials", Declined::Until::affordable);
  }
  held_back_ -= time_left(began);
}

// While the cores are busy, a worker that spins beside a hanging kernel looks starved too.
void PacedMeasurer::charge_as_hang(Deadline began) const {
  setup_.account.charge(-time_left(began));
}

RecordedTrial* PacedMeasurer::find(const std::string& identity) {
  const auto found = std::ranges::find(record_.trials, identity, &RecordedTrial::identity);
  return found != record_.trials.end() ? &*found : nullptr;
}

// The snapshot's size and cost were not known when the search was begun.
void PacedMeasurer::decline_if_unaffordable() {
  const bool is_unaffordable =
      !setup_.allowance.is_long_run() && !setup_.allowance.covers(setup_.costs.least_in_a_run());
  const bool was_unaffordable = std::exchange(record_.was_unaffordable, is_unaffordable);
  if (is_unaffordable != was_unaffordable) {
    setup_.cache.keep(setup_.key, record_);
  }
  // The wait for a later try grows with all the runs so far, too much for one stall of the host.
  if (is_unaffordable) {
    throw was_unaffordable ? Declined(too_short_for_trials, Declined::Until::later)
                           : Declined("the run cannot afford trials", Declined::Until::affordable);
  }
}

Reference PacedMeasurer::prepare(const Candidate& baseline) {
  record_ = setup_.cache.find<SearchRecord>(setup_.key).value_or(SearchRecord());
  decline_if_unaffordable();
  unprepared_ = baseline;
  checked_.insert(identity(baseline));
  const Reference& reference = record_.reference;
  // This run's data may show what the last one's did not.
  if (setup_.allowance.is_long_run() || reference.times_us.empty() || !shows_errors(reference)) {
    (void)start_trials();
  }
  return record_.reference;
}

/// False if the record's reference has turned out not to hold for this run's data.
bool PacedMeasurer::start_trials() {
  await(setup_.costs.start);
  setup_.account.charge(setup_.costs.start);
  Reference reference;
  const Deadline began = deadline_in({});
  try {
    reference = setup_.trials->prepare(unprepared_.value());
  } catch (const Starved&) {
    charge_as_hang(began);
    throw;
  }
  if (!reference.inconclusive.empty()) {
    throw Declined::inherently(reference.inconclusive, Declined::Until::later);
  }
  const std::string baseline = identity(std::exchange(unprepared_, std::nullopt).value());
  const bool is_begun = !record_.reference.times_us.empty();
  const bool is_same = is_begun && is_same_problem(reference, record_.reference);
  // One odd input or timing is not to undo the work of many short runs.
  if (is_begun && !is_same && !setup_.allowance.is_long_run() && !record_.has_met_other_problem) {
    record_.has_met_other_problem = true;
    setup_.cache.keep(setup_.key, record_);
    throw Declined("its earlier trials were of another problem", Declined::Until::affordable);
  }
  // The search compares the errors of trials, which mean little if the data was dull.
  const bool goes_on = is_same && (shows_errors(record_.reference) || !shows_errors(reference));
  const bool holds = goes_on && !shows_less(reference, record_.reference);
  reference.times_us = {median((goes_on ? record_.reference : reference).times_us)};
  record_ = {reference,
             goes_on ? std::move(record_.trials)
                     : std::vector<RecordedTrial>{{baseline, {.times_us = reference.times_us}}}};
  setup_.cache.keep(setup_.key, record_);
  return holds;
}

Measurement PacedMeasurer::run(const Candidate& candidate, std::optional<double> enough_us) {
  if (unprepared_) {
    if (!setup_.allowance.is_long_run() &&
        !setup_.allowance.covers_worker(setup_.costs.least_in_a_run())) {
      throw Declined("the run is too far on for trials", Declined::Until::affordable);
    }
    if (!start_trials()) {
      throw Declined("this run's data is unlike the last one's", Declined::Until::affordable);
    }
  }
  const bool is_new = checked_.insert(identity(candidate)).second;
  const Seconds estimate = is_new ? setup_.costs.check : setup_.costs.timing;
  await(estimate);
  const Deadline began = deadline_in({});
  Measurement measurement;
  try {
    measurement = is_new ? setup_.trials->check(candidate, enough_us.value_or(0))
                         : setup_.trials->time(candidate);
  } catch (const Starved&) {
    charge_as_hang(began);
    throw;
  } catch (const Declined&) {
    setup_.account.charge(least_share * -time_left(began));
    throw;
  }
  const Seconds took = -time_left(began);
  const bool lost_worker =
      measurement.status == Status::crashed || measurement.status == Status::timed_out;
  setup_.account.charge(lost_worker ? took + setup_.costs.start
                                    : std::clamp(estimate, least_share * took, took));
  if (setup_.cancel.stop_requested()) {
    // It may have been cut off, and taken for a hang.
    throw Declined::cancelled();
  }
  return measurement;
}

Measurement PacedMeasurer::check(const Candidate& candidate, double enough_us) {
  used_ += setup_.costs.check;
  const std::string key = identity(candidate);
  if (const RecordedTrial* known = find(key);
      known != nullptr && (known->check.status != Status::ok || !known->check.times_us.empty())) {
    return known->check;
  }
  const Measurement measurement = run(candidate, enough_us);
  std::erase_if(record_.trials, [&](const RecordedTrial& trial) { return trial.identity == key; });
  record_.trials.push_back({key, measurement});
  setup_.cache.keep(setup_.key, record_);
  return measurement;
}

Measurement PacedMeasurer::time(const Candidate& candidate) {
  used_ += setup_.costs.timing;
  const std::string key = identity(candidate);
  RecordedTrial& trial =
      find(key) != nullptr ? *find(key) : record_.trials.emplace_back(RecordedTrial{key});
  if (const std::size_t next = timings_[key]++; next < trial.later_us.size()) {
    return {.times_us = {trial.later_us[next]}};
  }
  // Each run would have to load and check every finalist again. The comparison inside the
  // application decides in the end.
  if (!setup_.allowance.is_long_run() && !trial.check.times_us.empty()) {
    return {.times_us = {median(trial.check.times_us)}};
  }
  Measurement measurement = run(candidate, std::nullopt);
  if (measurement.status == Status::ok) {
    trial.later_us.push_back(measurement.times_us.front());
  } else {
    trial.check = measurement;
  }
  setup_.cache.keep(setup_.key, record_);
  return measurement;
}

Measurement PacedMeasurer::confirm(const Candidate& candidate) {
  if (candidate.check.is_final) {
    checked_.erase(identity(candidate));
  }
  Measurement found = checked_.contains(identity(candidate)) ? Measurement() : run(candidate, 0);
  if (RecordedTrial* const trial = find(identity(candidate));
      trial != nullptr && found.status != Status::ok) {
    trial->check = found;
    setup_.cache.keep(setup_.key, record_);
  }
  return found;
}

Seconds PacedMeasurer::unheld() const { return -time_left(start_) - held_back_; }

double PacedMeasurer::seconds() const {
  return std::max(unheld(), used_ / setup_.worth * setup_.budget).count();
}

Seconds PacedMeasurer::reach() const {
  return unheld() / setup_.budget > used_ / setup_.worth ? std::min(used_, setup_.worth)
                                                         : setup_.worth;
}

}  // namespace hone
