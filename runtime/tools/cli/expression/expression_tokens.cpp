#include "tools/cli/expression/expression_tokens.hpp"

#include <array>
#include <cctype>
#include <string>

namespace hone::cli {
namespace {

// Each comes before any that it starts with.
constexpr auto symbols =
    std::to_array<std::string_view>({"**", "//", "==", "!=", "<=", ">=", "&&", "||", "+", "-",
                                     "*",  "/",  "%",  "^",  "<",  ">",  "!",  "(",  ")", ","});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// It takes all that may belong, so that 1.5 and 4x are each one bad number.
std::size_t number_length(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool in_exponent = !is_hex && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!is_word(c) && c != '.' && !(in_exponent && (c == '+' || c == '-'))) {
      break;
    }
  }
  return length;
}

Token read_token(const ExpressionSource& source, std::size_t offset) {
  using enum Token::Kind;
  const std::string_view rest = std::string_view(source.text).substr(offset);
  const char first = rest.front();
  if (is_digit(first)) {
    return {number, rest.substr(0, number_length(rest)), offset};
  }
  if (is_word(first)) {
    std::size_t length = 1;
    while (length < rest.size() && is_word(rest[length])) {
      ++length;
    }
    const std::string_view word = rest.substr(0, length);
    return {word == "and" || word == "or" || word == "not" ? symbol : name, word, offset};
  }
  if (first == '\'' || first == '"') {
    const std::size_t close = rest.find(first, 1);
    if (close == std::string_view::npos) {
      source.refuse(offset, "this quote is not closed");
    }
    return {quoted, rest.substr(0, close + 1), offset};
  }
  for (const std::string_view known : symbols) {
    if (rest.starts_with(known)) {
      return {symbol, rest.substr(0, known.size()), offset};
    }
  }
  if (first == '=' || first == '&' || first == '|') {
    source.refuse(offset, "write " + std::string(2, first) + " for this " + first);
  }
  source.refuse(offset, "this character has no meaning here");
}

}  // namespace

std::vector<Token> tokenize(const ExpressionSource& source) {
  std::vector<Token> tokens;
  for (std::size_t offset = 0; offset < source.text.size();) {
    if (std::isspace(static_cast<unsigned char>(source.text[offset])) != 0) {
      ++offset;
    } else {
      offset += tokens.emplace_back(read_token(source, offset)).text.size();
    }
  }
  tokens.push_back({Token::Kind::end, "", source.text.size()});
  return tokens;
}

}  // namespace hone::cli
