#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hone {

inline constexpr std::size_t max_scanned_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_nesting = 256;

struct Token {
  std::string_view text;
  std::size_t at = 0;
  std::size_t line = 0;
  std::size_t last = 0;  ///< the index of the bracket that closes this one; else its own
};

struct Tokens {
  /// Of every #if branch but `#if 0`. Where branches leave brackets open, of the first alone.
  std::vector<Token> code;
  /// Each #define from its name on.
  std::vector<std::string_view> macros;
  /// The start and end of each directive, in order.
  std::vector<std::pair<std::size_t, std::size_t>> directives;
  /// Why the brackets could not be paired, if so. Then there is no code.
  std::string refusal;
};

/// `clean` is blank_comments(text), and the result points into it. Takes linear time.
[[nodiscard]] Tokens tokenize(std::string_view text, std::string_view clean);

/// The identifiers and keywords of a text without comments.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view clean);

}  // namespace hone
