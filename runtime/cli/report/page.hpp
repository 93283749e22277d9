#pragma once

#include <ostream>
#include <vector>

#include "cli/report/record.hpp"

namespace hone::cli::reporting {

/// One HTML file that needs no other, and no script. Unless `all` is set, the more records there
/// are, the fewer variants it lists of each.
void write_page(std::ostream& out, const std::vector<Record>& records, bool all = false);

}  // namespace hone::cli::reporting
