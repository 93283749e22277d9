#pragma once

#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace hone::cli {

/// Runs the subcommand of `root` that `words` name, or answers --help or --version. `words` leaves
/// out the program's name. Throws UsageError, and whatever the subcommand throws.
[[nodiscard]] Result run(const Command& root, const std::vector<std::string>& words);

/// Holds even for words that do not parse, so that their error can be JSON too.
[[nodiscard]] bool asks_for_json(const std::vector<std::string>& words);

}  // namespace hone::cli
