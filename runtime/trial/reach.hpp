#pragma once

#include "cuda/device.hpp"
#include "trial/call.hpp"
#include "trial/layout.hpp"

namespace hone {

/// Follows the pointers in a call's arguments and globals, and in the buffers that they lead to.
/// It reads those through the call's stream. Throws Declined for memory that cannot be copied.
[[nodiscard]] Reachable find_reachable(const Call& call, const cuda::Device& device);

}  // namespace hone
