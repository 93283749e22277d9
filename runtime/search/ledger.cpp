#include "search/ledger.hpp"

#include <algorithm>

#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// A candidate this much slower than the best is out after one timing.
constexpr double hopeless = 1.15;

}  // namespace

Ledger::Ledger(const Space& space, Builder& builder, Measurer& measurer, const Clock& clock)
    : space_(space), builder_(builder), measurer_(measurer), clock_(clock) {
  builds_[space.baseline()] = Built{.build = space.situation().baseline};
}

void Ledger::request(const Point& point) {
  const Point build = space_.build_of(point);
  if (builds_.emplace(build, std::nullopt).second) {
    builder_.submit(tickets_.size(), space_.recipe(build));
    tickets_.push_back(build);
    ++pending_;
  }
}

std::optional<Point> Ledger::collect(double until) {
  auto built = pending_ != 0 ? builder_.next(std::max(until - seconds(), 0.0)) : std::nullopt;
  if (!built) {
    return std::nullopt;
  }
  --pending_;
  const Point& point = tickets_.at(built->ticket);
  builds_[point] = std::move(built);
  return point;
}

Reference Ledger::prepare() {
  const Point point = space_.baseline();
  const Candidate candidate{space_.situation().baseline, space_.geometry(point)};
  Reference reference = measurer_.prepare(candidate);
  if (reference.inconclusive.empty()) {
    Result& result = results_.emplace_back(
        Result{candidate, {.times_us = reference.times_us, .error = 0.0}, point});
    by_identity_[identity(candidate)] = by_point_[point] = &result;
    order_.push_back(point);
    best_us_ = result.time_us();
    ++timed_;
  }
  return reference;
}

Result* Ledger::evaluate(const Point& point, double until) {
  if (const auto known = by_point_.find(point); known != by_point_.end()) {
    return known->second;
  }
  request(point);
  const std::optional<Built>& built = builds_.at(space_.build_of(point));
  while (!built) {
    if (!collect(until)) {
      return nullptr;
    }
  }
  Result& result = measure(point, *built);
  by_point_[point] = &result;
  order_.push_back(point);
  return &result;
}

Result& Ledger::measure(const Point& point, const Built& built) {
  if (!built.build) {
    return results_.emplace_back(
        Result{{}, {.status = Status::compile_failed, .note = built.failure}, point});
  }
  const Candidate candidate{built.build, space_.geometry(point)};
  std::string obstacle =
      launch_obstacle(space_.situation().architecture, *built.build, candidate.geometry);
  if (!obstacle.empty()) {
    return results_.emplace_back(
        Result{candidate, {.status = Status::cannot_launch, .note = std::move(obstacle)}, point});
  }
  const std::string key = identity(candidate);
  if (const auto same = by_identity_.find(key); same != by_identity_.end()) {
    Result& result = *same->second;
    if (changes(point) < changes(result.point)) {
      result.point = point;
      result.candidate = candidate;
    }
    return result;
  }
  const double start = seconds();
  Result& result = results_.emplace_back(
      Result{candidate, measurer_.check(candidate, best_us_ * hopeless), point});
  trial_seconds_ += seconds() - start;
  ++timed_;
  by_identity_[key] = &result;
  best_us_ = result.ok() ? std::min(best_us_, result.time_us()) : best_us_;
  return result;
}

void Ledger::time(Result& result, std::vector<double>& times) {
  Measurement measurement = measurer_.time(result.candidate);
  if (measurement.status == Status::ok) {
    times.push_back(measurement.times_us.front());
  } else if (&result == &baseline()) {
    throw Declined("the baseline failed in a trial: " + measurement.note);
  } else {
    result.measurement = std::move(measurement);
  }
}

std::vector<Result*> Ledger::ranking() {
  std::vector<std::pair<double, Result*>> timed;
  for (Result& result : results_) {
    if (result.ok()) {
      timed.emplace_back(result.time_us(), &result);
    }
  }
  std::ranges::stable_sort(timed, {}, &std::pair<double, Result*>::first);
  std::vector<Result*> ranked(timed.size());
  std::ranges::transform(timed, ranked.begin(), &std::pair<double, Result*>::second);
  return ranked;
}

Trial Ledger::trial(const Point& point) const {
  const Result& result = *by_point_.at(point);
  Trial trial = space_.trial(point, result.candidate.build.get());
  if (point != result.point) {
    trial.status = Status::duplicate;
    trial.note = "the same code as " + space_.flags(result.point);
    return trial;
  }
  const Measurement& measurement = result.measurement;
  trial.status = measurement.status;
  trial.error = measurement.error;
  trial.note = measurement.note;
  if (result.ok()) {
    trial.time_us = result.time_us();
    trial.spread_us = quantile(measurement.times_us, 0.75) - quantile(measurement.times_us, 0.25);
  }
  return trial;
}

std::vector<Trial> Ledger::trials() const {
  std::vector<Trial> all(order_.size());
  std::ranges::transform(order_, all.begin(), [&](const Point& point) { return trial(point); });
  return all;
}

std::string Ledger::identity(const Candidate& candidate) {
  const Geometry& geometry = candidate.geometry;
  return cat(candidate.build->code, ' ', to_string(geometry.grid), ' ', to_string(geometry.block),
             ' ', geometry.shared_bytes);
}

}  // namespace hone
