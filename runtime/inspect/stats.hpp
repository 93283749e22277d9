#pragma once

#include <vector>

#include "cache/cache.hpp"
#include "hone/stats.hpp"

namespace hone {

/// What Service::stats returns.
[[nodiscard]] std::vector<ProgramStats> read_stats(const Cache& cache);

}  // namespace hone
