#pragma once

#include "model/source.hpp"
#include "ptx/module.hpp"

namespace hone::ptx {

/// Rewrites the kernel of that symbol. Throws CompileError.
void run_passes(Module& module, std::string_view symbol, const std::vector<PassStep>& steps);

}  // namespace hone::ptx
