#pragma once

#include <vector>

#include "cuda/device.hpp"
#include "dispatch/plan.hpp"
#include "hone/settings.hpp"
#include "model/foldable.hpp"
#include "space/axis.hpp"
#include "trial/call.hpp"
#include "trial/layout.hpp"

// One launch, restated for the axes and for the snapshot.
namespace hone {

/// All but the baseline's build. It refers to the request.
[[nodiscard]] LaunchInfo launch_info_of(const Request& request, const Signature& signature,
                                        const cuda::Device& device, Modules& modules,
                                        const std::vector<Word>& changing);

/// What the pointer arguments reach; nothing if their types show that the kernel reaches more.
[[nodiscard]] std::vector<Extent> direct_memory(const Passed& passed, const Signature& signature);

/// Whether it may use another GPU's memory, which is open only to the contexts that asked for it.
[[nodiscard]] bool may_reach_peers(const Request& request, const Signature& signature,
                                   const cuda::Device& device);

/// A text that changes when the caller mends what kept trials from having a copy, or gives work to
/// a launch that had none. It leaves out the values, which may differ in every run.
[[nodiscard]] std::string kinds_of_arguments(const Request& request, const Signature& signature,
                                             const cuda::Device& device);

[[nodiscard]] Call call_of(const Request& request, const Signature& signature,
                           const Build& baseline, Modules& modules, Isolation isolation);

}  // namespace hone
