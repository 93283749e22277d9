#pragma once

#include <string>

#include "tools/cli/formats/problem.hpp"

namespace hone::cli {

/// Source text that defines what Kernel Tuner does besides the parameters: kernel_tuner,
/// block_size_x/y/z and grid_size_x/y/z. It must come after the parameters' own macros.
[[nodiscard]] std::string kernel_tuner_macros(const Problem& problem);

}  // namespace hone::cli
