#include "search/selection/survey.hpp"

#include <algorithm>
#include <cmath>

#include "search/selection/judge.hpp"
#include "search/selection/race.hpp"

namespace hone {
namespace {

/// Builds them all at once. `best` stays unless one is faster.
Result* fastest_of(TrialRunner& runner, std::vector<Point> points, Result* best, double until) {
  const Space& space = runner.space();
  std::erase_if(points, [&](const Point& point) { return !space.allows(point); });
  if (runner.seconds() >= until) {
    return best;
  }
  for (const Point& point : points) {
    runner.request(point);
  }
  for (std::size_t i = 0; i < points.size() && runner.seconds() < until; ++i) {
    Result* const result = runner.evaluate(points[i], until);
    if (result != nullptr && result->ok() && space.needs_tolerance(result->point) &&
        (best == nullptr || result->time_us() < best->time_us())) {
      best = result;
    }
  }
  return best;
}

/// Each set of maths flags on top of the point, all of them together first.
std::vector<Point> with_maths_flags(const Space& space, const Point& start) {
  std::vector<Point> points{start};
  for (std::size_t d = 0; d < start.size(); ++d) {
    const Dimension& dimension = space.dimensions()[d];
    if (dimension.axis->effect == Effect::rounding && dimension.values.size() > 1) {
      for (Point point : std::vector(points)) {
        point[d] = 1;
        points.push_back(std::move(point));
      }
    }
  }
  return {points.rbegin(), points.rend() - 1};
}

/// Maths flags shorten the code, which moves the best register count and what is worth assuming.
std::vector<Point> neighbours_of(const Space& space, const Point& start) {
  std::vector<Point> points;
  for (std::size_t d = 0; d < start.size(); ++d) {
    const Dimension& dimension = space.dimensions()[d];
    const Axis& axis = *dimension.axis;
    const bool may_move =
        (axis.effect == Effect::assumption && !axis.may_race) || axis.follows_maths;
    // The later values of a list are those that were tried in trimming it.
    const std::size_t count =
        axis.is_list ? std::min<std::size_t>(dimension.values.size(), 2) : dimension.values.size();
    for (std::uint16_t value = 0; may_move && !dimension.is_forced && value < count; ++value) {
      points.emplace_back(start)[d] = value;
    }
  }
  return points;
}

void request_while_idle(TrialRunner& runner, const std::vector<Point>& points, double until) {
  for (const Point& point : points) {
    if (runner.has_idle_workers(until) && runner.space().allows(point)) {
      runner.request(point);
    }
  }
}

/// The fastest with maths flags on top of the point, if that seems to beat `rival`.
Result* tempting_at(TrialRunner& runner, const Point& start, const Result& rival, double until) {
  Result* const best = fastest_of(runner, with_maths_flags(runner.space(), start), nullptr, until);
  return best != nullptr && best->time_us() * worthwhile <= rival.time_us() ? best : nullptr;
}

bool is_offered(const Space& space) { return space.launch_info().precision <= ieee; }

}  // namespace

void Survey::prepare(const Result& likely_winner) {
  if (is_offered(runner_.space())) {
    start_ = &likely_winner;
    point_ = likely_winner.point;
    request_while_idle(runner_, with_maths_flags(runner_.space(), point_), until_);
  }
}

void Survey::look_ahead() {
  const Space& space = runner_.space();
  const auto is_built = [&](const Point& point) {
    return !space.allows(point) || (runner_.has_requested(point) && runner_.build(point, 0));
  };
  if (start_ != nullptr && start_->ok() && runner_.has_idle_workers(until_) &&
      std::ranges::all_of(with_maths_flags(space, point_), is_built)) {
    // The judge has yet to finish, and needs the time more.
    const double soon = std::lerp(runner_.seconds(), until_, 1.0 / 8);
    if (const Result* const best = tempting_at(runner_, point_, *start_, soon)) {
      request_while_idle(runner_, neighbours_of(space, best->point), until_);
    }
  }
}

Result* Survey::run(Result& winner) {
  if (!is_offered(runner_.space())) {
    return nullptr;
  }
  // What is as fast as the winner serves as well, and has its builds under way.
  const bool start_serves =
      start_ != nullptr && start_->ok() && start_->time_us() < winner.time_us() * worthwhile;
  Result* best = start_serves ? tempting_at(runner_, point_, *start_, until_)
                              : tempting_at(runner_, winner.point, winner, until_);
  if (best == nullptr) {
    return nullptr;
  }
  best = fastest_of(runner_, neighbours_of(runner_.space(), best->point), best, until_);
  // The report is to have the times that made the choice.
  const Measurement chosen_by = winner.measurement;
  const bool gains = beats(runner_, *best, winner, worthwhile, until_);
  if (!winner.ok()) {
    return nullptr;
  }
  winner.measurement = chosen_by;
  return gains ? best : nullptr;
}

}  // namespace hone
