#pragma once

#include <string>
#include <vector>

#include "hone/stats.hpp"

namespace hone::cli {

/// A heading, a table and its notes for each program. `all` is as for overview_of.
[[nodiscard]] std::string stats_text(const std::vector<ProgramStats>& programs, bool all);

}  // namespace hone::cli
