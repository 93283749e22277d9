#pragma once

#include <functional>

#include "hone/team.hpp"
#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

/// Collective. One rank finds the kernel's signature, and the Services of the others then have it.
void share_signature(Team& team, Engine& engine, const std::function<KernelSpec()>& make_spec,
                     const std::function<Signature(KernelSpec&)>& describe);

}  // namespace hone
