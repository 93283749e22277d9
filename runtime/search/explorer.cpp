#include "search/explorer.hpp"

#include <algorithm>

namespace hone {

Explorer::Explorer(Ledger& ledger, ProgressCallback progress)
    : ledger_(ledger), progress_(std::move(progress)) {}

void Explorer::start() {
  // Relaxed flags tend to pay together, and the caps alone hardly ever, so under a short budget
  // the most changed builds should come first.
  auto builds = ledger_.space().points(true);
  std::ranges::reverse(builds);
  for (const Point& point : builds) {
    ledger_.request(point);
  }
}

bool Explorer::run(double until) { return try_builds(until) && try_launches(until); }

bool Explorer::try_builds(double until) {
  const Space& space = ledger_.space();
  const auto builds = space.points(true);
  for (std::size_t left = builds.size() - 1; left != 0;) {
    const auto point = ledger_.seconds() < until ? ledger_.collect(until) : std::nullopt;
    if (!point) {
      return false;
    }
    if (std::ranges::find(builds, *point) != builds.end()) {
      ledger_.evaluate(*point, until);
      advance(static_cast<std::size_t>(space.size()));
      --left;
    }
  }
  return true;
}

bool Explorer::try_launches(double until) {
  const Space& space = ledger_.space();
  const auto launches = space.points(false);
  // Each distinct code, fastest first.
  std::vector<Point> codes;
  for (const Result* result : ledger_.ranking()) {
    codes.push_back(result->point);
  }
  const std::size_t total = done_ + codes.size() * (launches.size() - 1);
  for (const Point& code : codes) {
    for (std::size_t i = 1; i < launches.size(); ++i) {
      if (ledger_.seconds() >= until) {
        return false;
      }
      Point point = code;
      std::ranges::transform(point, launches[i], point.begin(), std::plus<>());
      ledger_.evaluate(point, until);
      advance(total);
    }
  }
  return true;
}

void Explorer::advance(std::size_t total) {
  if (progress_) {
    progress_(++done_, total);
  }
}

}  // namespace hone
