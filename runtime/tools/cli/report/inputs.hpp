#pragma once

#include <string>
#include <vector>

#include "tools/cli/report/material.hpp"

namespace hone::cli::reporting {

/// Each word is a file, "-" for stdin, a cache directory, or an id or kernel in the user's cache.
/// No words mean all of that cache. A choice that is named twice comes once. A cache gives its
/// programs too, with only the kernels that were named, if any were. Throws Error.
[[nodiscard]] Material gather(const std::vector<std::string>& words);

}  // namespace hone::cli::reporting
