#pragma once

#include <string>
#include <vector>

#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

/// Reads what `hone tune`, `hone cache show` and `hone inspect` print with --json: one object, or
/// several in a row or in an array, in UTF-8 or UTF-16. Throws Error, with `origin` and the field
/// in the message.
[[nodiscard]] std::vector<Record> read_json_records(const std::string& bytes,
                                                    const std::string& origin);

}  // namespace hone::cli::reporting
