#pragma once

#include <vector>

#include "search/trial_runner.hpp"

namespace hone {

/// So far apart in the first timings that a race would only repeat them.
inline constexpr double obvious = 1.15;

/// Times them by turns, so that drift in the GPU's clock falls on all alike. The new times take
/// the place of the old.
void race(TrialRunner& runner, const std::vector<Result*>& field, double until);

/// In a new race: by the margin in the median round and, if there are five rounds or more, at all
/// in three of four.
[[nodiscard]] bool beats(TrialRunner& runner, Result& challenger, Result& holder, double margin,
                         double until);

/// Whether `other` has passed, and the winner does not beat it by `margin`.
[[nodiscard]] bool loses_little(TrialRunner& runner, Result& other, Result& winner, double margin,
                                double until);

}  // namespace hone
