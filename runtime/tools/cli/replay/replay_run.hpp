#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tools/cli/replay/replay_space.hpp"

namespace hone::cli {

struct Replay {
  std::size_t evaluations = 0;  ///< fewer than asked for only if the space has no more
  std::size_t failures = 0;
  std::optional<double> best_ms;
  Point best;
  std::size_t best_at = 0;    ///< the evaluation that found it, from 1
  double search_seconds = 0;  ///< of CPU time
};

/// Runs the search, with the recording in place of the compiler and the GPU.
[[nodiscard]] Replay replay(const RecordedSpace& space, std::size_t evaluations,
                            std::uint64_t seed);

/// The best time there is over the best time found, or 0 if every evaluation failed.
[[nodiscard]] double score(const RecordedSpace& space, const Replay& run);

}  // namespace hone::cli
