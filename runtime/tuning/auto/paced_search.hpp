#pragma once

#include "tuning/auto/paced_measurer.hpp"
#include "tuning/auto/tunable.hpp"
#include "tuning/steps/tuner.hpp"

namespace hone {

/// All that a launch hands to the job that is to search.
struct SearchOrder {
  /// The launch's context must be current.
  SearchOrder(Prepared known, Engine& on, const SizeClass& sizes)
      : engine(on),
        prepared(std::move(known)),
        tuner({on, prepared.spec, prepared.signature}, sizes) {}

  Engine& engine;
  Prepared prepared;  ///< perhaps as an earlier run left it, with no source
  Tuner tuner;
  LaunchInfo facts;
  Goal goal;
  Snapshot snapshot;
  TrialCosts costs;
  Seconds worth{};  ///< what its trials may cost
};

/// Searches as fast as the run's allowance lets it, and stores the choice. `current` is this run's
/// own preparation. Throws Declined, also where a short run's share of the search is over.
[[nodiscard]] TuningResult search_at_pace(SearchOrder& order, const Prepared& current,
                                          Account& account, const std::stop_token& cancel);

}  // namespace hone
