#include "search/selection/trimming.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "search/selection/race.hpp"
#include "space/argument_axis.hpp"

namespace hone {
namespace {

std::vector<std::string> names_at(const Space& space, const Point& point, std::size_t dimension) {
  const auto listed = names_of(space.dimensions()[dimension].values[point[dimension]]);
  return {listed.begin(), listed.end()};
}

std::vector<std::string> without(std::vector<std::string> names,
                                 std::span<const std::string> some) {
  std::erase_if(names,
                [&](const std::string& name) { return std::ranges::count(some, name) != 0; });
  return names;
}

/// Those that cannot each be done without. It waits for the compilers once, however many there are.
std::vector<std::string> essential_names(TrialRunner& runner, Result& whole, std::size_t dimension,
                                         double margin, double until) {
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
  return essential;
}

}  // namespace

std::vector<Point> lacking_one(Space& space, const Point& point, std::size_t dimension) {
  const std::vector<std::string> names = names_at(space, point, dimension);
  std::vector<Point> points;
  for (std::size_t i = 0; names.size() > 1 && i < names.size(); ++i) {
    points.push_back(space.with_names(point, dimension, without(names, {&names[i], 1})));
  }
  return points;
}

Result* trimmed(TrialRunner& runner, Result& whole, std::size_t dimension, double margin,
                double until) {
  Space& space = runner.space();
  const Point start = whole.point;
  const std::vector<std::string> names = names_at(space, start, dimension);
  const std::vector<std::string> essential =
      names.size() > 2 && runner.capacity() > 2 && runner.seconds() < until
          ? essential_names(runner, whole, dimension, margin, until)
          : std::vector<std::string>();
  std::vector<std::string> kept = names;
  std::vector<std::string> doubtful = without(names, essential);
  // With all that is kept but so many of the doubtful ones.
  const auto dropping = [&](std::size_t count) {
    return space.with_names(start, dimension, without(kept, std::span(doubtful).first(count)));
  };
  const auto if_as_fast = [&](const Point& point) {
    Result* const fewer = runner.evaluate(point, until);
    return fewer != nullptr && loses_little(runner, *fewer, whole, margin, until) ? fewer : nullptr;
  };
  if (!essential.empty() && !doubtful.empty() && whole.ok()) {
    if (Result* const leanest = if_as_fast(dropping(doubtful.size()))) {
      return leanest;
    }
  }
  Result* winner = &whole;
  for (; !doubtful.empty() && kept.size() > 1 && whole.ok() && runner.seconds() < until;
       doubtful.erase(doubtful.begin())) {
    // Most arguments can go, so the lists that follow are compiled ahead as if they will.
    for (std::size_t count = 1;
         count <= std::min({doubtful.size(), kept.size() - 1, runner.capacity()}); ++count) {
      runner.request(dropping(count));
    }
    if (Result* const fewer = if_as_fast(dropping(1))) {
      winner = fewer;
      std::erase(kept, doubtful.front());
    }
  }
  return winner;
}

}  // namespace hone
