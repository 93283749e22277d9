#include "compile/lexing.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::size_t none = std::string_view::npos;

void append_utf8(std::string& text, char32_t point) {
  const int extra = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const char32_t lead = extra == 0 ? 0 : 0xff80U >> extra;
  text += static_cast<char>(lead | point >> 6 * extra);
  for (int i = extra - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8U |
           static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10U == 0x36 && at + 3 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3ffU) << 10U | (unit(at) & 0x3ffU));
    }
    append_utf8(text, point);
  }
  return text;
}

std::size_t end_after(std::string_view text, std::string_view close, std::size_t from) {
  const std::size_t found = text.find(close, from);
  return found == none ? text.size() : found + close.size();
}

/// Where the line ends, or where `quote` closes if that comes first.
std::size_t end_of_line_or(std::string_view text, char quote, std::size_t at) {
  while (at < text.size() && text[at] != '\n') {
    if (text[at] == quote) {
      return at + 1;
    }
    const bool escapes = text[at] == '\\' && (quote != '\n' || text.substr(at + 1, 1) == "\n");
    at += escapes ? 2 : 1;
  }
  return std::min(at, text.size());
}

std::size_t end_of_word(std::string_view text, std::size_t at) {
  const bool is_number = is_digit(text[at]);
  while (at < text.size() && (is_word_character(text[at]) || (is_number && text[at] == '\''))) {
    ++at;
  }
  return at;
}

/// The end of the raw string whose prefix is text[start, quote), or 0 if that starts none.
std::size_t end_of_raw_string(std::string_view text, std::size_t start, std::size_t quote) {
  const std::string_view prefix = text.substr(start, quote - start);
  if (text.substr(quote, 1) != "\"" ||
      (prefix != "R" && prefix != "LR" && prefix != "uR" && prefix != "UR" && prefix != "u8R")) {
    return 0;
  }
  const std::size_t length = text.substr(quote + 1, 17).find('(');
  return length == none ? 0 : end_after(text, cat(')', text.substr(quote + 1, length), '"'), quote);
}

}  // namespace

std::string normalize_text(std::string_view bytes, const std::string& path) {
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool big = bytes.starts_with("\xfe\xff") || bytes.starts_with('\0');
  const std::string decoded = little || big ? from_utf16(bytes, big) : std::string(bytes);
  if (decoded.find('\0') != none) {
    throw CompileError(cat(path, " is not CUDA source: it holds zero bytes"));
  }
  std::string text;
  for (std::size_t at = decoded.starts_with("\xef\xbb\xbf") ? 3 : 0; at < decoded.size(); ++at) {
    if (decoded[at] != '\r') {
      text += decoded[at];
    } else if (decoded[at + 1] != '\n') {
      text += '\n';
    }
  }
  return text.ends_with('\n') ? text : text + '\n';
}

std::string blank_comments(std::string_view text) {
  std::string clean(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    std::size_t end = at + 1;
    bool blank = true;
    if (pair == "/*") {
      end = end_after(text, "*/", at + 2);
    } else if (pair == "//") {
      end = end_of_line_or(text, '\n', at);
    } else if (pair == "\\\n") {
      end = at + 2;
    } else if (is_word_character(text[at])) {
      end = end_of_word(text, at);
      const std::size_t raw_end = end_of_raw_string(text, at, end);
      blank = raw_end != 0;
      end = std::max(end, raw_end);
    } else {
      end = text[at] == '"' || text[at] == '\'' ? end_of_line_or(text, text[at], at + 1) : end;
      blank = false;
      for (std::size_t splice = at + 1; splice < end; ++splice) {
        if (text[splice] == '\n') {
          clean.replace(splice - 1, 2, "  ");
        }
      }
    }
    if (blank) {
      clean.replace(at, end - at, end - at, ' ');
    }
    at = end;
  }
  return clean;
}

std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#')) {
    return std::nullopt;
  }
  line = trim(line.substr(1));
  if (!line.starts_with(name) ||
      (line.size() > name.size() && is_word_character(line[name.size()]))) {
    return std::nullopt;
  }
  return trim(line.substr(name.size()));
}

std::size_t end_of_token(std::string_view clean, std::size_t at) {
  if (clean[at] == '"' || clean[at] == '\'') {
    return end_of_line_or(clean, clean[at], at + 1);
  }
  return is_word_character(clean[at]) ? end_of_word(clean, at) : at + 1;
}

std::vector<std::string> declared_kernels(std::string_view text) {
  const std::string clean = blank_comments(text);
  std::vector<std::string> names;
  bool pending = false;
  int depth = 0;
  std::string_view word;
  for (std::size_t at = 0; at < clean.size();) {
    if (is_word_character(clean[at])) {
      const std::size_t end = end_of_word(clean, at);
      word = std::string_view(clean).substr(at, end - at);
      if (word == "__global__") {
        pending = true;
        depth = 0;
      }
      at = end;
      continue;
    }
    const char c = clean[at++];
    // Attributes such as __launch_bounds__(...) may stand between.
    if (pending && c == '(' && depth == 0 && !word.starts_with("__")) {
      names.emplace_back(word);
      pending = false;
    }
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    pending = pending && c != ';' && c != '{' && c != '#';
  }
  return names;
}

}  // namespace hone
