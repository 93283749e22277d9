#include "tools/cli/report/page/html.hpp"

#include <array>
#include <stdexcept>

namespace hone::cli::reporting {
namespace {

constexpr char32_t invalid = 0xffff;

/// Takes one character off the front, or one byte if they are no character.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) {
    return lead;
  }
  const std::size_t trailing = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < trailing) {
    return invalid;
  }
  char32_t code = lead & (0x3fU >> trailing);
  for (const char c : text.substr(0, trailing)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >> 6U != 2) {
      return invalid;
    }
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  if (code < least[trailing] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    return invalid;
  }
  text.remove_prefix(trailing);
  return code;
}

bool is_unfit(char32_t code) {
  const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return reorders || (code >= 0x7f && code <= 0x9f) || (code & 0xfffeU) == 0xfffe;
}

}  // namespace

std::string readable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const char* const start = text.data();
    const char32_t code = take_character(text);
    if (code == '\r' && text.starts_with('\n')) {
      continue;
    }
    if (code < ' ' && code != '\n' && code != '\t') {
      result += "\xe2\x90";
      result += static_cast<char>(0x80 + code);
    } else if (is_unfit(code)) {
      result += "\ufffd";
    } else {
      result.append(start, text.data() - start);
    }
  }
  return result;
}

Html::Html(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  for (const char c : readable(text)) {
    if (const std::size_t at = special.find(c); at != std::string_view::npos) {
      markup_ += entities[at];
    } else {
      markup_ += c;
    }
  }
}

void Html::fill(Pattern pattern, std::initializer_list<Html> values) {
  std::string_view rest = pattern.text;
  for (const Html& value : values) {
    const std::size_t at = rest.find("{}");
    if (at == std::string_view::npos) {
      throw std::logic_error("too many values for " + std::string(pattern.text));
    }
    markup_.append(rest.substr(0, at)).append(value.markup_);
    rest.remove_prefix(at + 2);
  }
  markup_ += rest;
}

}  // namespace hone::cli::reporting
