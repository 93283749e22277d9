#pragma once

#include <cstdint>
#include <string_view>

namespace hone::ptx {

struct Token {
  enum class Kind : std::uint8_t {
    end,
    word,    ///< `ld`, `%tid`, `$L__BB0_1`
    dotted,  ///< `.global`, `.x`, `.shared::cta`
    number,
    string,
    symbol,
  };

  Kind kind = Kind::end;
  std::string_view text;
  bool follows_space = false;
};

/// Reads PTX a token at a time, and passes over its comments.
class Lexer {
 public:
  /// The text must outlive the tokens.
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& next() const { return next_; }
  [[nodiscard]] bool is_at(Token::Kind kind) const { return next_.kind == kind; }
  [[nodiscard]] bool is_at(std::string_view text) const { return next_.text == text; }

  std::string_view take();
  /// Takes the next token if it is this.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view description);

  /// Throws CompileError, with the line and what stands there instead.
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_space();
  void advance();

  std::string_view text_;
  std::size_t at_ = 0;  ///< the end of `next_`
  Token next_;
};

}  // namespace hone::ptx
