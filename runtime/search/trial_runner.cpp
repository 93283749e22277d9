#include "search/trial_runner.hpp"

#include <algorithm>
#include <set>

#include "model/codec.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// A candidate slower than this gets one timing, and no more unless it comes to a race. Events add
/// about the same noise to any kernel, which is much to a short one.
double hopeless(double best_us) { return 1.02 * best_us + std::min(0.1 * best_us, 1.0); }

/// Adds the time that `work` takes to `total`.
auto counting(const Clock& clock, double& total, auto work) {
  const double start = clock.seconds();
  auto result = work();
  total += clock.seconds() - start;
  return result;
}

}  // namespace

TrialRunner::TrialRunner(Space& space, Builder& builder, Measurer& measurer, const Clock& clock)
    : space_(space), builder_(builder), measurer_(measurer), clock_(clock) {
  builds_[space.baseline()] = Built{.build = space.launch_info().baseline};
}

void TrialRunner::request(const Point& point) {
  const Point build = space_.build_of(point);
  if (builds_.emplace(build, std::nullopt).second) {
    builder_.submit(tickets_.size(), space_.recipe(build));
    tickets_.push_back(build);
    ++pending_;
  }
}

void TrialRunner::prefetch(const Point& point) {
  prefetcher_.prefetch(point, hopeless(best_general_us_));
}

std::optional<Point> TrialRunner::collect(double until) {
  auto built = counting(clock_, waiting_seconds_, [&] {
    return pending_ != 0
               ? prefetcher_.next(std::max(until - seconds(), 0.0), hopeless(best_general_us_))
               : std::nullopt;
  });
  if (!built) {
    return std::nullopt;
  }
  --pending_;
  Point point = tickets_.at(built->ticket);
  const bool has_failed = !built->build;
  builds_[point] = std::move(built);
  if (has_failed) {
    evaluate(point, until);  // no search asks for its time, but the report must have it
  }
  return point;
}

void TrialRunner::forget_requests(double until) {
  while (collect(until)) {
  }
  prefetcher_.forget();
  std::erase_if(builds_,
                [](const auto& entry) { return entry.second && changes(entry.first) != 0; });
}

std::string TrialRunner::code(const Point& point) const {
  const Point build_point = space_.build_of(point);
  const SharedBuild& built = builds_.at(build_point).value().build;
  // An axis or the user's parameters may change the launch where they leave the code.
  return built
             ? cat(built->code, ' ', built->traits.max_threads, ' ',
                   encode(space_.variant(build_point).launch),
                   space_.launch_info().shape_for ? space_.flags(space_.parameters_of(point)) : "")
             : "";
}

std::optional<double> TrialRunner::time(const Point& point) {
  const Result* result = evaluate(point, 0);
  return result != nullptr && result->ok() ? std::optional(result->time_us()) : std::nullopt;
}

Reference TrialRunner::prepare() {
  const Point point = space_.baseline();
  const Candidate candidate = space_.candidate(point, space_.launch_info().baseline);
  Reference reference = measurer_.prepare(candidate);
  hides_fusion_ = !reference.hides_fusion.empty();
  if (reference.inconclusive.empty()) {
    Result& result = results_.emplace_back(
        Result{candidate, {.times_us = reference.times_us, .error = 0.0}, point});
    by_identity_[identity(candidate)] = by_point_[point] = &result;
    order_.push_back(point);
    best_of_all_us_ = best_us_ = best_general_us_ = result.time_us();
    ++timed_;
  }
  return reference;
}

const std::optional<Built>& TrialRunner::await(const Point& point, double until) {
  request(point);
  const std::optional<Built>& built = builds_.at(space_.build_of(point));
  while (!built && collect(until)) {
  }
  return built;
}

SharedBuild TrialRunner::build(const Point& point, double until) {
  const std::optional<Built>& built = await(point, until);
  return built ? built->build : nullptr;
}

Result* TrialRunner::evaluate(const Point& point, double until) {
  const std::optional<Built>& built = await(point, until);
  if (!built) {
    return nullptr;
  }
  if (const auto known = by_point_.find(point); known != by_point_.end()) {
    return known->second;
  }
  order_.push_back(point);
  Result& result = measure(point, *built);
  result.obeys_pins |= std::ranges::equal(point, space_.forced(), std::greater_equal());
  return by_point_[point] = &result;
}

Result& TrialRunner::reject(const Point& point, Candidate candidate, Status status,
                            std::string note) {
  return results_.emplace_back(
      Result{std::move(candidate), {.status = status, .note = std::move(note)}, point});
}

Result& TrialRunner::measure(const Point& point, const Built& built) {
  if (!built.build) {
    return reject(point, {}, Status::compile_failed, built.failure);
  }
  Candidate candidate{built.build};
  if (std::string obstacle = admit(space_, point, candidate); !obstacle.empty()) {
    return reject(point, candidate, Status::cannot_launch, std::move(obstacle));
  }
  const std::string key = identity(candidate);
  if (const auto same = by_identity_.find(key); same != by_identity_.end()) {
    Result& result = *same->second;
    if (space_.complexity(point) < space_.complexity(result.point)) {
      result.point = point;
      result.candidate = candidate;
    }
    return result;
  }
  const bool assumes = space_.assumes(point);
  if (hides_fusion_ && assumes && changes(space_.forced()) == 0 && candidate.check.tolerance == 0 &&
      built.build->traits.fusion != space_.launch_info().baseline->traits.fusion) {
    return reject(point, candidate, Status::wrong,
                  "it may fuse other operations, which this launch would not show");
  }
  double& rival_us = space_.needs_tolerance(point) ? best_of_all_us_
                     : assumes                     ? best_us_
                                                   : best_general_us_;
  const auto check = [&] { return measurer_.check(candidate, hopeless(rival_us)); };
  Result& result =
      results_.emplace_back(Result{candidate, counting(clock_, trial_seconds_, check), point});
  ++timed_;
  by_identity_[key] = &result;
  check_launch(result);
  if (result.ok()) {
    rival_us = std::min(rival_us, result.time_us());
    best_us_ = std::min(best_us_, best_general_us_);
    best_of_all_us_ = std::min(best_of_all_us_, best_us_);
  }
  return result;
}

bool TrialRunner::is_lenient_for_launch(const Result& result) const {
  const Point build = space_.build_of(result.point);
  return space_.launch_info().precision == ieee && result.candidate.check.tolerance != 0 &&
         build != result.point && !space_.needs_tolerance(build) &&
         changes(space_.parameters_of(build)) == 0;
}

// A tolerance for another order of sums must not let other changes through. And a smaller grid that
// leaves work out can pass it, where each update is small beside the value, but threads that work
// alone must compute just what they do in the full grid.
void TrialRunner::check_launch(Result& result) {
  const Point build = space_.build_of(result.point);
  const Traits& traits = result.candidate.build->traits;
  const bool works_alone =
      space_.variant(result.point).waves != 0 && !traits.cooperates && !traits.has_atomics;
  const bool is_lenient = is_lenient_for_launch(result);
  if (!result.ok() || build == result.point || (!works_alone && !is_lenient)) {
    return;
  }
  const Result* full = evaluate(build, 0);
  if (is_lenient && full->measurement.status == Status::wrong) {
    result.measurement = full->measurement;
  } else if (works_alone && full->ok() && full->measurement.error != result.measurement.error) {
    result.measurement = {.status = Status::wrong,
                          .note = "its output depends on the size of the grid"};
  }
}

void TrialRunner::time_again(Result& result, std::vector<double>& times) {
  Measurement measurement =
      counting(clock_, trial_seconds_, [&] { return measurer_.time(result.candidate); });
  if (measurement.status == Status::ok) {
    times.push_back(measurement.times_us.front());
  } else if (&result == &baseline()) {
    throw Declined("the baseline failed in a trial: " + measurement.note, Declined::Until::later);
  } else {
    result.measurement = std::move(measurement);
  }
}

bool TrialRunner::confirm(Result& result) {
  if (result.ok()) {
    Candidate winner = result.candidate;
    winner.check.is_final = &result != &baseline();
    if (Measurement all = measurer_.confirm(winner); all.status != Status::ok) {
      result.measurement = std::move(all);
    }
  }
  // Its code must give equal bits at the baseline's launch.
  if (Result* const full = result.ok() && is_lenient_for_launch(result)
                               ? evaluate(space_.build_of(result.point), 0)
                               : nullptr;
      full != nullptr && full != &result && !confirm(*full) &&
      full->measurement.status != Status::cannot_launch) {
    result.measurement = full->measurement;
  }
  return result.ok();
}

std::vector<Result*> TrialRunner::ranking() {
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

Trial TrialRunner::trial(const Point& point) const {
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
    trial.status = space_.needs_tolerance(point) ? Status::needs_tolerance : Status::ok;
    trial.time_us = result.time_us();
    trial.spread_us = quantile(measurement.times_us, 0.75) - quantile(measurement.times_us, 0.25);
  }
  return trial;
}

std::vector<Trial> TrialRunner::trials() const {
  std::vector<Trial> all;
  std::set<Point> builds_listed;
  for (const Point& point : order_) {
    if (builds_listed.insert(space_.build_of(point)).second ||
        by_point_.at(point)->point == point) {
      all.push_back(trial(point));
    }
  }
  return all;
}

}  // namespace hone
