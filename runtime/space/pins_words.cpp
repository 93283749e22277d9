#include "space/pins_words.hpp"

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {

std::vector<std::string_view> split_unquoted(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || separators.find(text[at]) != std::string_view::npos) {
      if (const auto piece = trim(text.substr(start, at - start)); !piece.empty()) {
        pieces.push_back(piece);
      }
      start = at + 1;
    } else if (text[at] == '\\' && at + 1 < text.size()) {
      ++at;
    } else if (text[at] == '"' || text[at] == '\'') {
      at = text.find(text[at], at + 1);
      if (at == std::string_view::npos) {
        throw SettingError(cat("a quote is not closed in '", text, "'"));
      }
    }
  }
  return pieces;
}

std::string unquote(std::string_view word) {
  std::string text;
  char quote = '\0';
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char c = word[at];
    if (quote == '\0' && c == '\\' && at + 1 < word.size()) {
      text += word[++at];
    } else if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = quote == '\0' ? c : '\0';
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace hone
