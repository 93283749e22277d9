#include "tools/cli/expression/tokens.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace hone::cli::expr {
namespace {

bool has_symbol(const Dialect& dialect, std::string_view text) {
  return std::ranges::count(dialect.symbols, text) != 0 ||
         std::ranges::count(dialect.operators, text, &Spelling::text) != 0;
}

// A number takes all that may belong to it, so that 4x is one bad number.
Token read_word(std::string_view rest, const Dialect& dialect) {
  const bool is_number = is_digit(rest[0]) || rest[0] == '.';
  const bool is_decimal = is_number && !lowercase(rest.substr(0, 2)).starts_with("0x");
  const auto goes_on = [&](std::size_t at) {
    const bool is_exponent_sign = is_decimal && (rest[at] == '-' || rest[at] == '+') &&
                                  (rest[at - 1] == 'e' || rest[at - 1] == 'E');
    return is_word_character(rest[at]) || rest[at] == '.' || is_exponent_sign;
  };
  std::size_t size = 1;
  while (size < rest.size() && goes_on(size)) {
    ++size;
  }
  const std::string_view word = rest.substr(0, size);
  if (is_number) {
    return {Token::Kind::literal, word, dialect.number(word)};
  }
  if (!dialect.is_integral && (word == "True" || word == "False")) {
    return {Token::Kind::literal, word, make_bool(word == "True")};
  }
  return {has_symbol(dialect, word) ? Token::Kind::symbol : Token::Kind::name, word};
}

Token read_string(std::string_view rest, const Dialect& dialect) {
  std::string text;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest[0]) {
      return {Token::Kind::literal, rest.substr(0, at + 1), dialect.quoted(std::move(text))};
    }
    if (rest[at] == '\\') {
      ++at;
      if (at == rest.size() || !contains("\\'\"", rest.substr(at, 1))) {
        throw FormatError("only a quote or a backslash may follow a backslash");
      }
    }
    text += rest[at];
  }
  throw FormatError("the quote is not closed");
}

Token read_symbol(std::string_view rest, const Dialect& dialect) {
  const std::string_view pair = rest.substr(0, 2);
  if (has_symbol(dialect, pair)) {
    return {Token::Kind::symbol, pair};
  }
  if (pair == "&&" || pair == "||") {
    throw FormatError(cat('\'', pair, "' has no meaning here; Python has 'and' and 'or'"));
  }
  if (has_symbol(dialect, rest.substr(0, 1))) {
    return {Token::Kind::symbol, rest.substr(0, 1)};
  }
  const bool is_shown = rest[0] > ' ' && rest[0] <= '~';
  const std::string doubled(2, rest[0]);
  throw FormatError(cat(is_shown ? cat('\'', rest[0], '\'') : "this character",
                        " has no meaning here",
                        has_symbol(dialect, doubled) ? "; write " + doubled : ""));
}

Token read_token(std::string_view rest, const Dialect& dialect) {
  if (is_word_character(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return read_word(rest, dialect);
  }
  return rest[0] == '\'' || rest[0] == '"' ? read_string(rest, dialect)
                                           : read_symbol(rest, dialect);
}

}  // namespace

std::vector<Token> tokenize(std::string_view source, const Dialect& dialect) {
  if (source.size() > max_length) {
    throw ExpressionError(max_length, cat("it has more than ", max_length, " characters"));
  }
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < source.size();) {
    if (is_space(source[at])) {
      ++at;
      continue;
    }
    try {
      tokens.push_back(read_token(source.substr(at), dialect));
    } catch (const FormatError& error) {
      throw ExpressionError(at, error.what());
    }
    tokens.back().offset = at;
    at += tokens.back().text.size();
  }
  tokens.push_back({.offset = source.size()});
  return tokens;
}

}  // namespace hone::cli::expr
