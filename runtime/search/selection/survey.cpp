#include "search/selection/survey.hpp"

#include <algorithm>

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

}  // namespace

void prepare_survey(TrialRunner& runner, const Point& likely_winner, double until) {
  const Space& space = runner.space();
  if (space.launch_info().precision > ieee) {
    return;
  }
  for (const Point& point : with_maths_flags(space, likely_winner)) {
    if (runner.has_idle_workers(until) && space.allows(point)) {
      runner.request(point);
    }
  }
}

Result* survey_maths_flags(TrialRunner& runner, Result& winner, double until) {
  const Space& space = runner.space();
  if (space.launch_info().precision > ieee) {
    return nullptr;
  }
  Result* best = fastest_of(runner, with_maths_flags(space, winner.point), nullptr, until);
  if (best == nullptr || best->time_us() * worthwhile > winner.time_us()) {
    return nullptr;
  }
  best = fastest_of(runner, neighbours_of(space, best->point), best, until);
  // The report is to have the times that made the choice.
  const Measurement chosen_by = winner.measurement;
  const bool gains = beats(runner, *best, winner, worthwhile, until);
  if (!winner.ok()) {
    return nullptr;
  }
  winner.measurement = chosen_by;
  return gains ? best : nullptr;
}

}  // namespace hone
