#pragma once

#include "model/signature.hpp"
#include "ptx/module.hpp"

namespace hone {

/// From a module that has a probe. `kernel` is the recipe's own, or null.
[[nodiscard]] ProbeResult read_probe(const ptx::Module& module, const ptx::Function* kernel);

}  // namespace hone
