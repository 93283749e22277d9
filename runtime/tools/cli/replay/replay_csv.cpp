#include "tools/cli/replay/replay_csv.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone::cli {
namespace {

/// Takes one row off the front of `text`, and counts its lines.
CsvRow take_row(std::string_view& text, std::size_t& line, char separator) {
  CsvRow row{line, {}};
  std::string cell;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    line += c == '\n' ? 1 : 0;
    if (quoted && text.substr(at, 2) == "\"\"") {
      cell += text[++at];
    } else if (c == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (c != separator && c != '\n')) {
      cell += c;
    } else {
      row.cells.emplace_back(trim(cell));
      cell.clear();
      if (c == '\n') {
        text.remove_prefix(at + 1);
        return row;
      }
    }
  }
  throw CsvError(row.line, "a quote is opened and never closed");
}

/// Zero unless the line is the header.
char header_separator(std::string_view line, const std::string& key) {
  for (const char separator : {',', ';', '\t', '|'}) {
    for (const std::string_view piece : split(line, separator)) {
      std::string name(piece);
      std::erase(name, '"');
      if (column_key(name) == key) {
        return separator;
      }
    }
  }
  return 0;
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = lowercase(trim(name));
  std::ranges::replace(key, ' ', '_');
  return key;
}

std::vector<CsvRow> read_csv(std::string_view bytes, const std::string& key) {
  const std::string whole = decoded(bytes);
  std::string_view text = whole;
  if (trim(text).empty()) {
    throw CsvError("it is empty");
  }
  std::size_t line = 1;
  char separator = 0;
  while ((separator = header_separator(text.substr(0, text.find('\n')), key)) == 0) {
    text.remove_prefix(text.find('\n') + 1);
    ++line;
    if (text.empty()) {
      throw CsvError("no line names a column " + key + "; the header lists the parameters, then " +
                     key + ", with commas, semicolons or tabs between");
    }
  }
  std::vector<CsvRow> rows;
  while (!text.empty()) {
    CsvRow row = take_row(text, line, separator);
    if (!std::ranges::all_of(row.cells, &std::string::empty)) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace hone::cli
