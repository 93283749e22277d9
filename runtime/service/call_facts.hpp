#pragma once

#include <vector>

#include "cuda/device.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/watcher.hpp"
#include "space/axis.hpp"
#include "trial/call.hpp"

// One launch, restated for the axes and for the snapshot.
namespace hone {

/// All but the baseline's build. It refers to the request.
[[nodiscard]] Situation situation_of(const Request& request, const Signature& signature,
                                     const cuda::Device& device, const Watcher& watcher);

[[nodiscard]] std::vector<PassedArgument> copy_arguments(const Passed& passed,
                                                         const Signature& signature);

}  // namespace hone
