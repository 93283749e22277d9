#include "tools/launcher/words.hpp"

#include <utility>

#include "support/text.hpp"

namespace hone::launcher {
namespace {

Words split_outside_quotes(std::string_view text, bool (*separates)(char)) {
  Words pieces(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      pieces.back() += text[++i];
    } else if (!is_quoted && separates(text[i])) {
      pieces.emplace_back();
    } else {
      is_quoted = is_quoted != (text[i] == '"');
      pieces.back() += text[i];
    }
  }
  std::erase(pieces, "");
  return pieces;
}

}  // namespace

Words split_words(std::string_view text) {
  Words words = split_outside_quotes(text, is_space);
  for (std::string& word : words) {
    std::string bare;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (word[i] != '"' || (i > 0 && word[i - 1] == '\\')) {
        bare += word[i];
      }
    }
    word = std::move(bare);
  }
  return words;
}

Words split_list(std::string_view text) {
  return split_outside_quotes(text, [](char c) { return c == ','; });
}

}  // namespace hone::launcher
