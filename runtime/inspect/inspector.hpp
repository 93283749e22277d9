#pragma once

#include "hone/inspection.hpp"
#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

[[nodiscard]] Inspection inspect(Engine& engine, KernelSpec spec, const InspectOptions& options);

}  // namespace hone
