#pragma once

#include "model/build.hpp"
#include "ptx/analyses/dataflow.hpp"

namespace hone {

/// `functions` is a kernel, and then all that it may call.
[[nodiscard]] Accesses analyze_accesses(const ptx::Functions& functions, const ptx::Dataflow& flow);

}  // namespace hone
