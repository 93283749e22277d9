#pragma once

#include "search/trial_runner.hpp"

namespace hone {

/// Where the precision keeps maths flags from winning, times them on the winner and around it.
/// Gives the fastest such variant if that beats the winner, and else null. The winner may fail
/// meanwhile.
[[nodiscard]] Result* survey_maths_flags(TrialRunner& runner, Result& winner, double until);

/// Has idle workers compile what the survey will start with, if that point wins.
void prepare_survey(TrialRunner& runner, const Point& likely_winner, double until);

}  // namespace hone
