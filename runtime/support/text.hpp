#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hone {
namespace detail {

// Not inline: cat() has thousands of calls, which would each compile their own.
void append(std::string& text, std::string_view piece);
void append(std::string& text, const char* piece);
void append(std::string& text, char piece);
void append_number(std::string& text, std::int64_t number);
void append_number(std::string& text, std::uint64_t number);

template <std::integral T>
void append(std::string& text, T number) {
  append_number(text, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{number});
}

}  // namespace detail

/// Strings and integers, one after another.
template <class... Pieces>
[[nodiscard]] std::string cat(const Pieces&... pieces) {
  std::string text;
  (detail::append(text, pieces), ...);
  return text;
}

[[nodiscard]] std::string_view trim(std::string_view text);
/// Keeps empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& pieces, std::string_view separator);
[[nodiscard]] std::string lowercase(std::string_view text);
[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] inline bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

/// The whole text must be the number. Neither these nor the formats below heed the locale.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

[[nodiscard]] std::string fixed(double value, int decimals);
/// As printf's %g.
[[nodiscard]] std::string significant(long double value, int digits);
/// Such as "2e-8" or "1.5e-5"; "0" for zero.
[[nodiscard]] std::string scientific(double value);
/// Such as "12.5 MiB".
[[nodiscard]] std::string byte_count(std::uint64_t bytes);
/// Such as "1 variant" or "2 variants".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// `*` stands for any text and `?` for one character. No other is special.
[[nodiscard]] bool matches_glob(std::string_view pattern, std::string_view text);

}  // namespace hone
