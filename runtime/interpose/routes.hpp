#pragma once

#include "tuning/auto/tunable.hpp"
#include "tuning/engine.hpp"

namespace hone {

/// Assembles the baseline from nvcc's PTX, and decides whether variants may come from the source
/// too. They may if NVRTC, in a small part of the budget, compiles that to the very same machine
/// code. Throws Error.
[[nodiscard]] Prepared prepare_routes(Engine& engine, KernelSpec spec, NvccKernel kernel,
                                      const std::optional<Source>& text, const std::string& target,
                                      const Patience& patience);

}  // namespace hone
