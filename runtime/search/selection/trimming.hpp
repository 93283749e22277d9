#pragma once

#include "search/trial_runner.hpp"

// An assumption about fewer arguments has a guard that holds for more calls.
namespace hone {

/// For each argument of an assumption that has several, the point without it.
[[nodiscard]] std::vector<Point> lacking_one(Space& space, const Point& point,
                                             std::size_t dimension);

/// Takes arguments out of an assumption for as long as all of that together loses under `margin`.
[[nodiscard]] Result* trimmed(TrialRunner& runner, Result& whole, std::size_t dimension,
                              double margin, double until);

}  // namespace hone
