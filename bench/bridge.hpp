#pragma once

#include <nlohmann/json.hpp>

#include "hone/hone.hpp"

namespace hone::bench {

using Json = nlohmann::json;

[[nodiscard]] Dim dim_of(const Json& sizes);

/// One cuLaunchKernel: {function, grid, block, bytes}.
void launch_raw(const Json& raw, Stream stream);

/// The host's nanoseconds for one launch through hone and one through the driver, as the medians of
/// bursts that take turns, on each of that many threads at once.
[[nodiscard]] Json launch_costs(const Kernel& kernel, const Shape& shape,
                                const std::vector<Argument>& arguments, const Json& raw,
                                int threads);

[[nodiscard]] std::size_t free_gpu_memory();

}  // namespace hone::bench
