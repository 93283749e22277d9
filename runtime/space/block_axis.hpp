#pragma once

#include <optional>
#include <string>

#include "space/axis.hpp"

namespace hone {

/// Why the kernel may be wrong in a block that hone picks, and what to change; empty if it is not.
[[nodiscard]] std::string block_objection(const Traits& traits, const ShapeData& shape);

/// The kernel's required block. Else 256 threads, or the nearest that the kernel and the caller's
/// limits allow. `launch_info.block` is not read.
[[nodiscard]] Dim baseline_block(const LaunchInfo& launch_info);

/// The block to use for a pinned value, or nothing if the kernel may be wrong with it.
[[nodiscard]] std::optional<Dim> pinned_block(const LaunchInfo& launch_info,
                                              const std::string& value);

}  // namespace hone
