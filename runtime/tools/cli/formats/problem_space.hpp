#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tools/cli/formats/problem.hpp"

// The configurations of a problem: those that keep its conditions. All here throws FormatError.
namespace hone::cli {

inline constexpr std::size_t max_walk_steps = 100'000'000;

/// Nothing if that takes more than `most_steps`, or 64 bits. A condition that cannot be evaluated
/// is an error, unless another rules those values out.
[[nodiscard]] std::optional<std::uint64_t> count_configurations(
    const Problem& problem, std::size_t most_steps = max_walk_steps);

/// A configuration whose block and grid a GPU can launch. It has the defaults where they allow one.
[[nodiscard]] expr::List find_baseline(const Problem& problem,
                                       std::size_t most_steps = max_walk_steps);

}  // namespace hone::cli
