#pragma once

#include "compile/dataflow.hpp"
#include "model/build.hpp"

namespace hone {

/// `functions` is a kernel, and then all that it may call.
[[nodiscard]] Accesses analyze_accesses(const ptx::Functions& functions, const ptx::Dataflow& flow);

}  // namespace hone
