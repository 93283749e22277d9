#pragma once

#include <memory>
#include <vector>

#include "dispatch/guards.hpp"
#include "model/choice.hpp"
#include "model/constants.hpp"
#include "model/foldable.hpp"

namespace hone {

/// What a search comes to.
struct TuningResult {
  Choice choice;
  Report report;  ///< for the log
};

/// What a search is for: a new choice, or one more specialisation for the choice in force.
struct Goal {
  struct Refinement {
    Choice so_far;
    /// The call's values of what was last folded, less the arguments that are `changing`.
    Guard steady;
    std::vector<Word> changing;
  };

  /// Whether a choice will do that another process has stored while this one waited for the GPU.
  bool may_yield = false;
  std::shared_ptr<const Refinement> refinement{};  ///< null for a new choice

  [[nodiscard]] TuningResult result_of(Choice fresh) const;
};

/// For a call that has failed the guards of all of a choice's specialisations.
[[nodiscard]] Goal specialisation_goal(const Choice& so_far, const Passed& passed,
                                       const SteadyBytes& variables, std::vector<Word> changing);

}  // namespace hone
