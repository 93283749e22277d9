#include "search/selection/trimming.hpp"

#include <algorithm>
#include <cmath>

#include "search/selection/race.hpp"
#include "search/selection/survey.hpp"
#include "space/argument_axis.hpp"

namespace hone {
namespace {

std::vector<std::string> names_at(const Space& space, const Point& point, std::size_t dimension) {
  const auto listed = names_of(space.dimensions()[dimension].values[point[dimension]]);
  return {listed.begin(), listed.end()};
}

/// With just the arguments that cannot each be done without; null if that loses too much. It
/// waits for the compilers twice, however many there are.
Result* with_essentials(TrialRunner& runner, Result& whole, std::size_t dimension, double margin,
                        double until) {
  Space& space = runner.space();
  const std::vector<std::string> names = names_at(space, whole.point, dimension);
  const Point start = whole.point;
  const std::vector<Point> lacking = lacking_one(space, start, dimension);
  for (const Point& point : lacking) {
    runner.request(point);
  }
  // Most often one argument is all that counts.
  for (std::size_t i = 0; i < names.size() && runner.has_idle_workers(until); ++i) {
    runner.request(space.with_names(start, dimension, {names[i]}));
  }
  std::vector<std::string> essential;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Result* const other = runner.evaluate(lacking[i], until);
    const bool seems_as_fast =
        other != nullptr && other->ok() && other->time_us() < whole.time_us() * std::sqrt(margin);
    if (!seems_as_fast &&
        (other == nullptr || !loses_little(runner, *other, whole, margin, until))) {
      essential.push_back(names[i]);
    }
  }
  if (essential.size() == names.size()) {
    return &whole;
  }
  if (essential.empty() || !whole.ok()) {
    return nullptr;
  }
  const Point lean = space.with_names(start, dimension, essential);
  runner.request(lean);
  prepare_survey(runner, lean, until);
  Result* const fewer = runner.evaluate(lean, until);
  return fewer != nullptr && loses_little(runner, *fewer, whole, margin, until) ? fewer : nullptr;
}

}  // namespace

std::vector<Point> lacking_one(Space& space, const Point& point, std::size_t dimension) {
  const std::vector<std::string> names = names_at(space, point, dimension);
  std::vector<Point> points;
  for (std::size_t i = 0; names.size() > 1 && i < names.size(); ++i) {
    std::vector<std::string> rest = names;
    std::erase(rest, names[i]);
    points.push_back(space.with_names(point, dimension, rest));
  }
  return points;
}

// Most arguments can go, so the lists that follow are compiled ahead as if they will.
Result* trimmed(TrialRunner& runner, Result& whole, std::size_t dimension, double margin,
                double until) {
  Space& space = runner.space();
  const Point start = whole.point;
  std::vector<std::string> names = names_at(space, start, dimension);
  if (names.size() > 2 && runner.capacity() > 2 && runner.seconds() < until) {
    if (Result* const fewer = with_essentials(runner, whole, dimension, margin, until)) {
      return fewer;
    }
  }
  if (!whole.ok()) {
    return &whole;
  }
  const auto dropping = [&](std::size_t from, std::size_t count) {
    std::vector<std::string> rest = names;
    const auto first = rest.begin() + static_cast<std::ptrdiff_t>(from);
    rest.erase(first, first + static_cast<std::ptrdiff_t>(count));
    return space.with_names(start, dimension, rest);
  };
  Result* winner = &whole;
  for (std::size_t next = 0; next < names.size() && names.size() > 1 && runner.seconds() < until;) {
    for (std::size_t count = 1; count <= std::min(names.size() - next, runner.capacity());
         ++count) {
      runner.request(dropping(next, count));
    }
    Result* fewer = runner.evaluate(dropping(next, 1), until);
    if (fewer != nullptr && loses_little(runner, *fewer, whole, margin, until)) {
      winner = fewer;
      names.erase(names.begin() + static_cast<std::ptrdiff_t>(next));
    } else {
      ++next;
    }
  }
  return winner;
}

}  // namespace hone
