#pragma once

#include "model/usage.hpp"

// Times a winner against the baseline inside the application. Launches may differ in their work, so
// each of the winner's is set against a neighbour, and which comes first is drawn by lot.
namespace hone {

[[nodiscard]] double seen_baseline_us(const KernelUsage& usage);
/// The median ratio of the pairs. There must be one.
[[nodiscard]] double seen_speed_up(const KernelUsage& usage);
/// The same, but above the trials' figure only as far as the winner's worst time and the baseline's
/// best bear out. A few times that hold pauses of the host's can give any median. An earlier
/// figure is only moved into the middle half of the ratios, so that noise does not wear it down.
[[nodiscard]] double credible_speed_up(const KernelUsage& usage, double in_trials);
/// No more than the winner's time and the usage's speed_up imply.
[[nodiscard]] double credible_baseline_us(const KernelUsage& usage);
/// Whether the winner, timed alone, loses no more than an overlap can save.
[[nodiscard]] bool may_gain_by_overlap(const KernelUsage& usage);

/// A winner that has been seen to be faster stays, unless it is now clearly slower.
[[nodiscard]] Comparison conclude(const KernelUsage& usage);

/// Whether a time of the winner's is such as its last comparison saw.
[[nodiscard]] bool is_as_compared(const KernelUsage& usage, double winner_us);

}  // namespace hone
