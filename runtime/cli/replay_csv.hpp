#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hone::cli {

class CsvError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  CsvError(std::size_t line, const std::string& message)
      : std::runtime_error("line " + std::to_string(line) + ": " + message) {}
};

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< unquoted and trimmed
};

/// A header as a key: in lower case, with `_` for a space.
[[nodiscard]] std::string column_key(std::string_view name);

/// The header, which is the first line with the column `key`, and the rows below it that are not
/// blank. Takes UTF-8 and UTF-16, any line ending, and `,`, `;`, `|` or tabs. Throws CsvError.
[[nodiscard]] std::vector<CsvRow> read_csv(std::string_view bytes, const std::string& key);

}  // namespace hone::cli
