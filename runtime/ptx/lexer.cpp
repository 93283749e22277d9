#include "ptx/lexer.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "ptx/module.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

char character_at(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : '\0';
}

/// A name's characters. Those of a user's name may be UTF-8.
std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size() &&
         (is_word_character(text[at]) || static_cast<unsigned char>(text[at]) >= 0x80)) {
    ++at;
  }
  return at;
}

std::size_t end_of_digits(std::string_view text, std::size_t at) {
  while (is_digit(character_at(text, at))) {
    ++at;
  }
  return at;
}

bool is_signed_exponent(std::string_view text) {
  return is_one_of(text.substr(0, 2), {"e+", "e-", "E+", "E-"});
}

/// What a preprocessor leaves, as `#line 3 "a.ptx"` or `# 3 "a.ptx"`. Only messages heed it.
bool is_line_marker(std::string_view text) {
  return text.starts_with("#line ") || (text.starts_with("# ") && is_digit(character_at(text, 2)));
}

std::size_t number_length(std::string_view text) {
  std::size_t at = end_of_digits(text, 0);
  if (character_at(text, at) == '.') {
    at = end_of_digits(text, at + 1);
  }
  at += is_signed_exponent(text.substr(at)) ? 2 : 0;
  return end_of_word(text, at);
}

std::size_t dotted_length(std::string_view text) {
  std::size_t at = end_of_word(text, 1);
  while (text.substr(at).starts_with("::")) {
    at = end_of_word(text, at + 2);
  }
  // `.5e-3` is a number, but only its place tells `.5` from the `.2d` of an opcode.
  if (at == end_of_digits(text, 1) + 1 && at > 2 && is_signed_exponent(text.substr(at - 1))) {
    at = end_of_digits(text, at + 1);
  }
  return at;
}

/// 0 if it does not end.
std::size_t string_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') {
      return at + 1;
    }
  }
  return 0;
}

/// Whatever fits nothing else is a symbol, for the parser to refuse.
Token first_token(std::string_view text) {
  if (text.empty()) {
    return {Token::Kind::end, text};
  }
  const char first = text.front();
  if (is_digit(first)) {
    return {Token::Kind::number, text.substr(0, number_length(text))};
  }
  if (const std::size_t start = first == '%' ? 1 : 0, end = end_of_word(text, start); end > start) {
    return {Token::Kind::word, text.substr(0, end)};
  }
  if (first == '.' && end_of_word(text, 1) > 1) {
    return {Token::Kind::dotted, text.substr(0, dotted_length(text))};
  }
  if (const std::size_t length = first == '"' ? string_length(text) : 0; length != 0) {
    return {Token::Kind::string, text.substr(0, length)};
  }
  const bool is_pair =
      contains("<>=!&|", text.substr(0, 1)) &&
      is_one_of(text.substr(0, 2), {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"});
  return {Token::Kind::symbol, text.substr(0, is_pair ? 2 : 1)};
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text.substr(0, text.find('\0'))) { advance(); }

void Lexer::skip_space() {
  while (at_ < text_.size()) {
    const char first = text_[at_];
    const char second = character_at(text_, at_ + 1);
    if (is_space(first)) {
      ++at_;
    } else if ((first == '/' && second == '/') || is_line_marker(text_.substr(at_))) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (first == '/' && second == '*') {
      const std::size_t end = text_.find("*/", at_ + 2);
      if (end == std::string_view::npos) {
        next_ = {Token::Kind::symbol, text_.substr(at_, 2)};
        fail("a comment that ends");
      }
      at_ = end + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  const std::size_t last_end = at_;
  skip_space();
  next_ = first_token(text_.substr(at_));
  next_.follows_space = at_ != last_end;
  at_ += next_.text.size();
}

std::string_view Lexer::take() {
  const std::string_view text = next_.text;
  advance();
  return text;
}

bool Lexer::accept(std::string_view text) {
  if (!is_at(text)) {
    return false;
  }
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) {
    fail(cat('\'', text, '\''));
  }
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view description) {
  if (!is_at(kind)) {
    fail(description);
  }
  return take();
}

void Lexer::fail(std::string_view expected) const {
  constexpr std::size_t most_shown = 80;
  const std::string_view before = text_.substr(0, next_.text.data() - text_.data());
  const std::string_view rest = text_.substr(before.size(), most_shown);
  throw CompileError(cat(
      "line ", std::ranges::count(before, '\n') + 1, " of the PTX should have ", expected, ", but ",
      rest.empty() ? "the text ends" : cat("has '", trim(rest.substr(0, rest.find('\n'))), '\'')));
}

}  // namespace hone::ptx
