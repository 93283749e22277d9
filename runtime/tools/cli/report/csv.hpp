#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

/// Quoted as RFC 4180 has it. Text that a spreadsheet would take for a formula starts with "'".
[[nodiscard]] std::string csv_cell(std::string_view text);

/// A row for each trial, and a column for each axis of any record.
void write_csv(std::ostream& out, const std::vector<Record>& records);

/// Whether a file starts as write_csv's text does.
[[nodiscard]] bool is_own_csv(std::string_view start);

}  // namespace hone::cli::reporting
