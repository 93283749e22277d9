#pragma once

#include <string>
#include <vector>

#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

/// Each word is a file, "-" for stdin, a cache directory, or an id or kernel in the user's cache.
/// No words mean all of that cache. A choice that is named twice comes once. Throws Error.
[[nodiscard]] std::vector<Record> gather(const std::vector<std::string>& words);

}  // namespace hone::cli::reporting
