#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/formats/input.hpp"

namespace hone::cli {

class CsvError : public FormatError {
 public:
  using FormatError::FormatError;
  CsvError(std::size_t line, const std::string& message)
      : FormatError("line " + std::to_string(line) + ": " + message) {}
};

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< unquoted and trimmed
};

/// A header as a key: in lower case, with `_` for a space.
[[nodiscard]] std::string column_key(std::string_view name);

/// The header, which is the first line with the column `key`, and the rows below it that are not
/// blank. Takes UTF-8 and UTF-16, any line ending, and `,`, `;`, `|` or tabs. Throws FormatError.
[[nodiscard]] std::vector<CsvRow> read_csv(std::string_view bytes, const std::string& key);

}  // namespace hone::cli
