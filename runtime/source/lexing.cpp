#include "source/lexing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "hone/error.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::size_t none = std::string_view::npos;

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

struct Lexeme {
  enum class Kind : std::uint8_t { code, blank, raw_string };
  std::size_t end = 0;
  Kind kind = Kind::code;
};

Lexeme lexeme_at(std::string_view text, std::size_t at) {
  const std::string_view pair = text.substr(at, 2);
  if (pair == "/*") {
    return {end_after(text, "*/", at + 2), Lexeme::Kind::blank};
  }
  if (pair == "//") {
    return {end_of_line_or(text, '\n', at), Lexeme::Kind::blank};
  }
  if (pair == "\\\n") {
    return {at + 2, Lexeme::Kind::blank};
  }
  const std::size_t end = end_of_token(text, at);
  const std::size_t raw_end = is_word_character(text[at]) ? end_of_raw_string(text, at, end) : 0;
  return raw_end != 0 ? Lexeme{raw_end, Lexeme::Kind::raw_string} : Lexeme{end};
}

/// nvcc joins two lines even if blanks follow the backslash, and NVRTC does not. Only a raw string
/// keeps such blanks.
std::string close_splices(std::string text) {
  std::string closed;
  std::vector<std::pair<std::size_t, std::string_view>> gaps;  // by their places in `closed`
  std::size_t copied = 0;
  for (std::size_t at = text.find('\\'); at != none; at = text.find('\\', at + 1)) {
    const std::size_t end = text.find_first_not_of(" \t\f\v", at + 1);
    if (end != none && end > at + 1 && text[end] == '\n') {
      closed.append(text, copied, at + 1 - copied);
      gaps.emplace_back(closed.size(), std::string_view(text).substr(at + 1, end - at - 1));
      copied = end;
    }
  }
  if (gaps.empty()) {
    return text;
  }
  closed.append(text, copied);
  std::string result;
  Lexeme lexeme;
  copied = 0;
  for (const auto& [at, blanks] : gaps) {
    while (lexeme.end < at) {
      lexeme = lexeme_at(closed, lexeme.end);
    }
    if (lexeme.kind == Lexeme::Kind::raw_string) {
      result.append(closed, copied, at - copied).append(blanks);
      copied = at;
    }
  }
  return result.append(closed, copied);
}

/// With spaces for what lies within `#if 0`.
std::string blank_dead_lines(std::string clean) {
  int depth = 0;
  for (const std::string_view line : split(clean, '\n')) {
    if (directive(line, "if") || directive(line, "ifdef") || directive(line, "ifndef")) {
      depth += depth > 0 || directive(line, "if") == "0" ? 1 : 0;
    } else if (depth > 0 &&
               (directive(line, "endif") ||
                (depth == 1 && (directive(line, "else") || directive(line, "elif"))))) {
      --depth;
    } else if (depth > 0) {
      std::fill_n(clean.begin() + (line.data() - clean.data()), line.size(), ' ');
    }
  }
  return clean;
}

/// The name of the function whose head goes on at `at`, which it moves past the head. Attributes
/// and macros, such as BOUNDS(256), may stand before the name.
std::string_view function_name(std::string_view clean, std::size_t& at) {
  std::string_view name;
  std::string_view word;
  for (int depth = 0; at < clean.size() && !contains(";{#", clean.substr(at, 1));) {
    const std::string_view token = clean.substr(at, end_of_token(clean, at) - at);
    if (depth == 0 && (token == "noexcept" || token == "requires" || token == "-" ||
                       token == "template" || token == "__global__")) {
      break;
    }
    at += token.size();
    if (token == "(" && depth == 0 && !word.empty() && !word.starts_with("__")) {
      name = word;
    }
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    word = is_word_character(token[0]) ? token : is_space(token[0]) ? word : "";
  }
  return name;
}

}  // namespace

std::string normalize_text(std::string_view bytes, const std::string& path) {
  const std::optional<std::string> utf8 = to_utf8(bytes);
  if (!utf8) {
    throw CompileError(cat(path,
                           " is not CUDA source: it holds zero bytes or broken UTF-16. "
                           "Save it as UTF-8, or as UTF-16 with a byte-order mark"));
  }
  const std::string& decoded = *utf8;
  std::string text;
  for (std::size_t at = 0; at < decoded.size(); ++at) {
    if (decoded[at] != '\r') {
      text += decoded[at];
    } else if (decoded[at + 1] != '\n') {
      text += '\n';
    }
  }
  return close_splices(text.ends_with('\n') ? text : text + '\n');
}

std::string blank_comments(std::string_view text) {
  std::string clean(text);
  for (std::size_t at = 0; at < text.size();) {
    const auto [end, kind] = lexeme_at(text, at);
    if (kind != Lexeme::Kind::code) {
      clean.replace(at, end - at, end - at, ' ');
    } else {
      for (std::size_t splice = at + 1; splice < end; ++splice) {
        if (text[splice] == '\n') {
          clean.replace(splice - 1, 2, "  ");
        }
      }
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

std::string_view header_token(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) {
    return {};
  }
  const std::size_t close = text.substr(0, 4096).find(text[0] == '"' ? '"' : '>', 1);
  return close == none ? std::string_view() : text.substr(0, close + 1);
}

std::vector<std::string> declared_kernels(std::string_view text, Kernels which) {
  const std::string clean = blank_dead_lines(blank_comments(text));
  std::vector<std::string> names;
  bool is_template = false;
  std::array<std::string_view, 2> before;
  for (std::size_t at = 0; at < clean.size();) {
    const auto token = std::string_view(clean).substr(at, end_of_token(clean, at) - at);
    at += token.size();
    if (is_space(token[0])) {
      continue;
    }
    is_template = (is_template && token != ";" && token != "}") ||
                  (before[0] == "template" && before[1] == "<" && token != ">");
    before = {before[1], token};
    if (token == "__global__") {
      const std::string_view name = function_name(clean, at);
      if (!name.empty() && (is_template || which == Kernels::all)) {
        names.emplace_back(name);
      }
      is_template = false;
    }
  }
  return names;
}

}  // namespace hone
