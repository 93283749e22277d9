#include "support/lines.hpp"

#include "support/text.hpp"

namespace hone {

std::string fill_lines(const std::vector<std::string>& pieces, std::string_view indent) {
  constexpr std::size_t columns = 100;
  std::string text;
  std::string line;
  for (const std::string& piece : pieces) {
    if (line.size() > indent.size() && line.size() + 1 + piece.size() > columns) {
      text += line + '\n';
      line = indent;
    } else if (!line.empty()) {
      line += ' ';
    }
    line += piece;
  }
  return text + line + '\n';
}

std::string wrapped(std::string_view paragraph, std::string_view indent) {
  const std::vector<std::string_view> words = split(paragraph, ' ');
  return fill_lines({words.begin(), words.end()}, indent);
}

std::string on_one_line(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string line;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    line += byte < ' ' || byte == 0x7f ? cat("\\x", digits[byte / 16], digits[byte % 16]) : cat(c);
  }
  return line;
}

std::string shell_word(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '\'');
  return '\'' + join({parts.begin(), parts.end()}, R"('\'')") + '\'';
}

}  // namespace hone
