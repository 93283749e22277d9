#pragma once

#include <cstdint>

#include "standin/host/registry.hpp"

namespace standin {

enum class Outcome : std::uint8_t { done, trapped, bad_address };

/// Runs every thread of a launch on the calling thread. One call at a time.
[[nodiscard]] Outcome run_grid(const HostKernel& kernel, Dim3 grid, Dim3 block,
                               unsigned shared_bytes, void** arguments);

}  // namespace standin
