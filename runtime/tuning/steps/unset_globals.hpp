#pragma once

#include <functional>
#include <string>

#include "model/build.hpp"
#include "model/source.hpp"

namespace hone {

using GlobalTest = std::function<bool(const std::string& name)>;

/// The CUDA runtime reaches only nvcc's copy of a global, never hone's. This throws ArgumentError
/// if the kernel uses one that the host seems to share with it in that way. `is_set` says whether
/// Program::set_global has been given it, and `has_writer` whether a loaded kernel writes it, as a
/// template in another module may. The text is read only if some global is in doubt.
void check_globals_are_set(const Source& source, const Build& build, const std::string& kernel,
                           const GlobalTest& is_set, const GlobalTest& has_writer);

}  // namespace hone
