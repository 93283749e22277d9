#pragma once

#include <cuda.h>

#include "standin/host/registry.hpp"
#include "standin/launch/module.hpp"
#include "standin/launch/rules.hpp"

namespace standin {

/// Runs the function's host code on its module's globals, and spoils the output as `effects` say.
/// Returns the error that the context is left with.
[[nodiscard]] CUresult execute(const Function& function, Dim3 grid, Dim3 block,
                               unsigned shared_bytes, void** arguments, const Effects& effects);

}  // namespace standin
