#include "cli/replay_csv.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone::cli {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view no_break_space = "\xc2\xa0";

void append_utf8(std::string& text, char32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const char32_t lead = trailing == 0 ? 0 : 0xff80U >> trailing;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) {
    throw CsvError("it is not text, or is UTF-16 that has been cut short; save it as UTF-8 CSV");
  }
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) * 256U +
           static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 2 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos;) {
    result.append(text, start, at - start).append(to);
    start = at + from.size();
  }
  text = result.append(text, start);
}

/// As UTF-8, with every line ended by a newline.
std::string decoded(std::string_view bytes) {
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text = big || little ? from_utf16(bytes, big) : std::string(bytes);
  if (text.find('\0') != std::string::npos) {
    throw CsvError("it is not UTF-8 or UTF-16 text; save it as CSV");
  }
  replace_all(text, utf8_mark, "");
  replace_all(text, no_break_space, " ");
  replace_all(text, "\r\r\n", "\n");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  return text + '\n';
}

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
