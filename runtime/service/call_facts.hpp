#pragma once

#include <vector>

#include "cuda/device.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/watcher.hpp"
#include "space/axis.hpp"
#include "trial/call.hpp"
#include "trial/layout.hpp"

// One launch, restated for the axes and for the snapshot.
namespace hone {

/// All but the baseline's build. It refers to the request.
[[nodiscard]] Situation situation_of(const Request& request, const Signature& signature,
                                     const cuda::Device& device, const Watcher& watcher);

/// What the pointer arguments reach; nothing if their types show that the kernel reaches more.
[[nodiscard]] std::vector<Extent> direct_memory(const Passed& passed, const Signature& signature);

[[nodiscard]] std::vector<PassedArgument> copy_arguments(const Passed& passed,
                                                         const Signature& signature);

}  // namespace hone
