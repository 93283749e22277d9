#pragma once

#include <cstddef>

#include "cuda/device.hpp"
#include "support/descriptor.hpp"
#include "trial/call.hpp"
#include "trial/layout.hpp"

namespace hone {

/// A copy of the memory that a launch can reach, as it is once the stream's work is done.
struct Snapshot {
  Layout layout;
  Descriptor memory;  ///< keeps the copy alive; none if the launch reaches no memory
  /// What is left of the allowance for the reference outputs.
  std::uint64_t spare_bytes = 0;
};

/// Runs in the application's context, and only reads its memory. `max_memory` 0 allows half of
/// what is free. Throws Declined.
[[nodiscard]] Snapshot take_snapshot(const Call& call, const cuda::Device& device,
                                     std::size_t max_memory);

}  // namespace hone
