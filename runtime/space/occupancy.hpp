#pragma once

#include <cstdint>
#include <vector>

#include "hone/inspection.hpp"
#include "model/architecture.hpp"
#include "model/measurement.hpp"

namespace hone {

/// No blocks means that it cannot launch.
[[nodiscard]] Occupancy occupancy(const Architecture& architecture, const Resources& resources,
                                  std::int64_t threads, std::uint64_t dynamic_shared_bytes);

/// For each occupancy that registers can decide, the most registers that allow it; highest first.
[[nodiscard]] std::vector<int> register_steps(const Architecture& architecture, Resources resources,
                                              std::int64_t threads,
                                              std::uint64_t dynamic_shared_bytes);

/// Why a build cannot be launched so; empty if it can.
[[nodiscard]] std::string launch_obstacle(const Architecture& architecture, int multiprocessors,
                                          const Build& build, const Geometry& geometry);

}  // namespace hone
