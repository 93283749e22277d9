#pragma once

#include "search/ledger.hpp"

namespace hone {

/// Races the fastest results, takes from the winner every change that does not pay, and makes it
/// beat the baseline in a race of its own. Gives the baseline if it does not.
[[nodiscard]] Result& pick_winner(Ledger& ledger, double until);

}  // namespace hone
