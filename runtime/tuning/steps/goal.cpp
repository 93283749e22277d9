#include "tuning/steps/goal.hpp"

namespace hone {
namespace {

// Each costs a launch that fits none of them the check of a guard.
constexpr std::size_t max_specialisations = 4;

}  // namespace

TuningResult Goal::result_of(Choice fresh) const {
  if (!refinement) {
    Report report = with_trials(fresh.report, fresh.packed_trials);
    return {std::move(fresh), std::move(report)};
  }
  const bool gains = !fresh.specialisations.empty();
  if (!gains) {
    // To remember that nothing pays for these values spares the next run the same search.
    CompiledVariant variant = fresh.general;
    variant.guard.values = refinement->steady.values;
    variant.guard.members = refinement->steady.members;
    variant.guard.constants = refinement->steady.constants;
    fresh.specialisations.push_back({std::move(variant), fresh.report});
  }
  Choice refined = refinement->so_far;
  // One with no guard of its own would keep later calls from ever being specialised.
  if (!gains && fresh.specialisations.front().variant.guard == fresh.general.guard) {
    refined.gains_nothing_without = refinement->changing;
  } else {
    refined.specialisations.push_back(std::move(fresh.specialisations.front()));
  }
  if (refined.specialisations.size() > max_specialisations) {
    refined.specialisations.erase(refined.specialisations.begin());
  }
  return {std::move(refined), std::move(fresh.report)};
}

Goal specialisation_goal(const Choice& so_far, const Passed& passed, const SteadyBytes& variables,
                         std::vector<Word> changing) {
  const auto as_they_are_now = [&](std::vector<Fold> folds) {
    std::erase_if(folds, [&](const Fold& fold) { return lies_in_any(fold, changing); });
    for (Fold& fold : folds) {
      fold.bits = passed.bits(fold);
    }
    return folds;
  };
  const Guard& last = so_far.specialisations.back().variant.guard;
  Guard steady{.values = as_they_are_now(last.values),
               .members = as_they_are_now(last.members),
               .constants = steady_among(last.constants, variables)};
  return {.refinement = std::make_shared<Goal::Refinement>(
              Goal::Refinement{so_far, std::move(steady), std::move(changing)})};
}

}  // namespace hone
