#include "tools/cli/arguments/numbers.hpp"

#include <charconv>
#include <cmath>

#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

constexpr auto npos = std::string_view::npos;

std::string in_quotes(std::string_view text) { return '\'' + std::string(text) + '\''; }

// Too many digits give infinity, which is an integer out of every range.
std::optional<Number> read_digits(std::string_view text, int base = 10) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return error == std::errc() ? static_cast<Number>(value) : HUGE_VALL;
}

// std::pow need not be exact.
Number times_power(Number value, Number base, Number exponent) {
  if (base <= 1 || value == 0) {
    return exponent > 0 && base == 0 ? 0 : value;
  }
  for (int i = 0; i < exponent && std::isfinite(value); ++i) {
    value *= base;
  }
  return value;
}

std::optional<Number> read_scientific(std::string_view mantissa, std::string_view exponent_text) {
  const std::size_t point = mantissa.find('.');
  const std::string_view fraction = point == npos ? "" : mantissa.substr(point + 1);
  const auto digits = read_digits(std::string(mantissa.substr(0, point)).append(fraction));
  const auto exponent = read_digits(exponent_text.substr(exponent_text.starts_with('+') ? 1 : 0));
  if (!digits || !exponent || *exponent < fraction.size()) {
    return std::nullopt;
  }
  return times_power(*digits, 10, *exponent - fraction.size());
}

std::optional<Number> read_magnitude(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return read_digits(text.substr(2), 16);
  }
  if (const std::size_t caret = text.find('^'); caret != npos) {
    const auto base = read_digits(text.substr(0, caret));
    const auto exponent = read_digits(text.substr(caret + 1));
    return base && exponent ? std::optional(times_power(1, *base, *exponent)) : std::nullopt;
  }
  if (const std::size_t e = text.find_first_of("eE"); e != npos) {
    return read_scientific(text.substr(0, e), text.substr(e + 1));
  }
  return read_digits(text);
}

[[noreturn]] void out_of_range(std::string_view text, ScalarType type) {
  throw UsageError(std::string(text) + " is out of range for " + to_string(type) +
                   ", which holds " + to_text(lowest(type)) + " to " + to_text(highest(type)));
}

Number parse_floating(std::string_view text, ScalarType type) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const char* const last = text.data() + text.size();
  double real = 0;
  const auto [end, error] = std::from_chars(text.data() + (has_plus ? 1 : 0), last, real);
  const bool is_decimal = error != std::errc::invalid_argument && end == last;
  if (is_decimal && error == std::errc() && !std::isfinite(real)) {
    return real;
  }
  const std::optional<Number> value = is_decimal ? real : read_integer(text);
  if (!value) {
    throw UsageError(in_quotes(text) + " is not a number");
  }
  const Number rounded = nearest(type, *value);
  if (std::isinf(rounded) || (is_decimal && error != std::errc())) {
    out_of_range(text, type);
  }
  if (rounded == 0 && *value != 0) {
    throw UsageError(std::string(text) + " would be 0 as " + to_string(type));
  }
  return rounded;
}

}  // namespace

std::optional<Number> read_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  const auto magnitude = read_magnitude(text.substr(negative || text.starts_with('+') ? 1 : 0));
  return magnitude && negative ? 0 - *magnitude : magnitude;
}

Number parse_number(std::string_view text, ScalarType type) {
  if (is_real(type)) {
    return parse_floating(text, type);
  }
  if (type.kind == TypeKind::boolean) {
    if (text != "true" && text != "false" && text != "1" && text != "0") {
      throw UsageError(in_quotes(text) + " is not true, false, 1 or 0");
    }
    return text == "true" || text == "1" ? 1 : 0;
  }
  const std::optional<Number> value = read_integer(text);
  if (!value) {
    throw UsageError(in_quotes(text) + " is not an integer");
  }
  if (!holds(type, *value)) {
    out_of_range(text, type);
  }
  return *value;
}

// The value fits the parameter, so the library's conversion from the widest type loses nothing.
Argument number_argument(const std::string& word, ScalarType type) {
  const Number value = parse_number(word, type);
  switch (type.kind) {
    case TypeKind::boolean:
      return value != 0;
    case TypeKind::signed_integer:
      return static_cast<std::int64_t>(value);
    case TypeKind::unsigned_integer:
      return static_cast<std::uint64_t>(value);
    default:
      return static_cast<double>(value);
  }
}

std::int64_t parse_count(const std::string& what, std::string_view text, std::int64_t least,
                         std::int64_t most) {
  const std::optional<Number> value = read_integer(text);
  if (!value) {
    throw UsageError(what + " takes an integer such as 1000, 1e6 or 2^20, not " + in_quotes(text));
  }
  if (*value < least) {
    throw UsageError(what + " takes at least " + to_text(least) + ", not " + std::string(text));
  }
  if (*value > most) {
    throw UsageError(what + " takes at most " + to_text(most) + ", not " + std::string(text));
  }
  return static_cast<std::int64_t>(*value);
}

std::vector<std::int64_t> parse_counts(const std::string& what, std::string_view text,
                                       std::size_t fewest, std::size_t most) {
  const std::vector<std::string> parts = split(text, ',');
  if (parts.size() < fewest || parts.size() > most) {
    throw UsageError(what + " takes " + (fewest < most ? std::to_string(fewest) + " to " : "") +
                     counted(most, "integer") + " with commas between, not " + in_quotes(text));
  }
  std::vector<std::int64_t> counts;
  counts.reserve(parts.size());
  for (const std::string& part : parts) {
    counts.push_back(parse_count(what, part, 1));
  }
  return counts;
}

Dim parse_dim(const std::string& what, std::string_view text) {
  std::vector<std::int64_t> sizes = parse_counts(what, text, 1, 3);
  sizes.resize(3, 1);
  if (static_cast<Number>(sizes[0]) * sizes[1] * sizes[2] > INT64_MAX) {
    throw UsageError(what + " " + std::string(text) + " is 2^63 or more in all");
  }
  return {sizes[0], sizes[1], sizes[2]};
}

}  // namespace hone::cli
