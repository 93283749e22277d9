#pragma once

#include "search/selection/survey.hpp"
#include "search/trial_runner.hpp"

namespace hone {

/// What a relaxed flag or an assumption must gain to stay, and a winner to replace the baseline.
inline constexpr double worthwhile = 1.02;

struct Winners {
  Result* general = nullptr;
  Result* special = nullptr;  ///< null if no assumption pays

  [[nodiscard]] Result& winner() const { return special != nullptr ? *special : *general; }
};

/// Races the fastest results, takes from the winners every change that does not pay, and makes the
/// general one beat the baseline, and the special one beat that, in races of their own.
[[nodiscard]] Winners select_winners(TrialRunner& runner, Survey& survey, double until);

/// The factor by which the search counts a change against a variant's time: half of what the judge
/// will ask it to gain. A leader would otherwise gather changes that only noise favours, and each
/// would cost the judge a round of compiles to take out.
[[nodiscard]] double handicap_of(const Dimension& dimension);

}  // namespace hone
