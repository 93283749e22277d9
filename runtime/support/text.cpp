#include "support/text.hpp"

#include <fnmatch.h>
#include <spdlog/fmt/fmt.h>
#if __has_include(<spdlog/fmt/ranges.h>)  // where fmt 11 keeps join
#include <spdlog/fmt/ranges.h>
#endif

#include <array>
#include <charconv>
#include <cmath>

namespace hone {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return value;
}

}  // namespace

namespace detail {

void append(std::string& text, std::string_view piece) { text += piece; }
void append(std::string& text, const char* piece) { text += piece; }
void append(std::string& text, char piece) { text += piece; }
void append_number(std::string& text, std::int64_t number) { text += std::to_string(number); }
void append_number(std::string& text, std::uint64_t number) { text += std::to_string(number); }

}  // namespace detail

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse<std::int64_t>(text);
}

std::optional<double> parse_real(std::string_view text) {
  const auto value = parse<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

std::string significant(long double value, int digits) {
  return fmt::format("{:.{}g}", value, digits);
}

std::string scientific(double value) {
  if (value == 0 || !std::isfinite(value)) {
    return fixed(value, 0);
  }
  const std::string text = fmt::format("{:.1e}", value);
  const std::size_t e = text.find('e');
  const std::string_view mantissa =
      std::string_view(text).substr(0, text[e - 1] == '0' ? e - 2 : e);
  return cat(mantissa, 'e', std::stoi(text.substr(e + 1)));
}

std::string byte_count(std::uint64_t bytes) {
  if (bytes < 1024) {
    return counted(bytes, "byte");
  }
  constexpr std::array units{" KiB", " MiB", " GiB", " TiB"};
  double value = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < units.size(); ++unit) {
    value /= 1024;
  }
  return fixed(value, value == std::floor(value) ? 0 : 1) + units.at(unit);
}

std::string counted(std::size_t count, std::string_view noun) {
  return cat(count, ' ', noun, count == 1 ? "" : "s");
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  std::string escaped;
  for (const char c : pattern) {
    escaped += c == '[' || c == '\\' ? cat('\\', c) : cat(c);
  }
  return fnmatch(escaped.c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace hone
