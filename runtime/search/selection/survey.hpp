#pragma once

#include "search/trial_runner.hpp"

namespace hone {

/// Where the precision keeps maths flags from winning, finds what they would gain. Its compiles are
/// for the workers that the judge leaves idle.
class Survey {
 public:
  Survey(TrialRunner& runner, double until) : runner_(runner), until_(until) {}

  /// Has idle workers compile the first round, which puts the flags on that variant.
  void prepare(const Result& likely_winner);
  /// If the first round is built, times it, and has idle workers compile the second.
  void look_ahead();
  /// Gives the fastest variant with maths flags if that beats the winner, and else null. The winner
  /// may fail meanwhile.
  [[nodiscard]] Result* run(Result& winner);

 private:
  TrialRunner& runner_;
  double until_;
  const Result* start_ = nullptr;
  Point point_;  ///< of `start_`, as it was then
};

}  // namespace hone
