#include "tools/cli/expression/python_tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "support/text.hpp"

namespace hone::cli::python {
namespace {

using enum Token::Kind;

constexpr std::array keywords{"and", "or", "not", "in", "if", "else", "for", "is", "lambda"};
constexpr std::array pairs{"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
constexpr std::string_view singles = "+-*/%&|^~<>()[]{},:";

std::optional<Value> number_in(std::string_view word) {
  std::string digits = lowercase(word);
  std::erase(digits, '_');
  const int base = digits.starts_with("0x")   ? 16
                   : digits.starts_with("0o") ? 8
                   : digits.starts_with("0b") ? 2
                                              : 10;
  if (base == 10 && digits.find_first_of(".e") != std::string::npos) {
    const std::optional<double> real = parse_real(digits);
    return real ? std::optional(make_real(*real)) : std::nullopt;
  }
  std::int64_t value = 0;
  const char* const last = digits.data() + digits.size();
  const auto [stop, error] =
      std::from_chars(digits.data() + (base == 10 ? 0 : 2), last, value, base);
  const bool looks_octal = base == 10 && digits.starts_with('0') && value != 0;
  return error == std::errc() && stop == last && !looks_octal ? std::optional(make_integer(value))
                                                              : std::nullopt;
}

Token read_word(std::string_view rest, std::size_t offset) {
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
    const std::optional<Value> value = number_in(word);
    if (!value) {
      refuse_at(offset, cat('\'', word, "' is not a number of at most 64 bits"));
    }
    return {literal, word, offset, *value};
  }
  if (word == "True" || word == "False") {
    return {literal, word, offset, make_bool(word == "True")};
  }
  return {std::ranges::count(keywords, word) != 0 ? symbol : name, word, offset};
}

Token read_string(std::string_view rest, std::size_t offset) {
  std::string text;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest[0]) {
      return {literal, rest.substr(0, at + 1), offset, make_string(text)};
    }
    if (rest[at] == '\\') {
      ++at;
      if (at == rest.size() || !contains("\\'\"", rest.substr(at, 1))) {
        refuse_at(offset + at - 1, "only a quote or a backslash may follow a backslash");
      }
    }
    text += rest[at];
  }
  refuse_at(offset, "the quote is not closed");
}

Token read_token(std::string_view rest, std::size_t offset) {
  if (is_word_character(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return read_word(rest, offset);
  }
  if (rest[0] == '\'' || rest[0] == '"') {
    return read_string(rest, offset);
  }
  const bool is_pair = std::ranges::count(pairs, rest.substr(0, 2)) != 0;
  if (!is_pair && !contains(singles, rest.substr(0, 1))) {
    const bool is_shown = rest[0] > ' ' && rest[0] <= '~';
    refuse_at(offset,
              cat(is_shown ? cat('\'', rest[0], '\'') : "this character", " has no meaning here"));
  }
  return {symbol, rest.substr(0, is_pair ? 2 : 1), offset};
}

}  // namespace

void refuse_at(std::size_t offset, const std::string& problem) {
  throw FormatError(cat("column ", offset + 1, ": ", problem));
}

std::vector<Token> tokenize(std::string_view source) {
  if (source.size() > max_length) {
    throw FormatError(cat("it has more than ", max_length, " characters"));
  }
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < source.size();) {
    at += is_space(source[at]) ? 1
                               : tokens.emplace_back(read_token(source.substr(at), at)).text.size();
  }
  tokens.push_back({.offset = source.size()});
  return tokens;
}

}  // namespace hone::cli::python
