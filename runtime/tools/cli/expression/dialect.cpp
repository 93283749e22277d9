#include "tools/cli/expression/dialect.hpp"

#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "hone/parameters.hpp"
#include "support/text.hpp"
#include "tools/cli/arguments/numbers.hpp"

namespace hone::cli::expr {
namespace {

// clang-format off
constexpr auto python_operators = std::to_array<Spelling>({
    {"==", Operator::equal, 0},  {"!=", Operator::unequal, 0}, {"<", Operator::less, 0},
    {"<=", Operator::at_most, 0}, {">", Operator::greater, 0}, {">=", Operator::at_least, 0},
    {"in", Operator::in, 0}, {"not", Operator::not_in, 0},
    {"|", Operator::bit_or, 1}, {"^", Operator::bit_xor, 2}, {"&", Operator::bit_and, 3},
    {"<<", Operator::shift_left, 4}, {">>", Operator::shift_right, 4},
    {"+", Operator::add, 5}, {"-", Operator::subtract, 5},
    {"*", Operator::multiply, 6}, {"/", Operator::divide, 6}, {"//", Operator::floor_divide, 6},
    {"%", Operator::modulo, 6},
    {"**", Operator::power, power_rank}});

constexpr auto python_symbols = std::to_array<std::string_view>({
    "and", "or", "if", "else", "for", "is", "lambda", "~", "(", ")", "[", "]", "{", "}", ",", ":"});

constexpr auto option_operators = std::to_array<Spelling>({
    {"==", Operator::equal, 0},  {"!=", Operator::unequal, 0}, {"<", Operator::less, 0},
    {"<=", Operator::at_most, 0}, {">", Operator::greater, 0}, {">=", Operator::at_least, 0},
    {"+", Operator::add, 5}, {"-", Operator::subtract, 5},
    {"*", Operator::multiply, 6}, {"/", Operator::quotient, 6}, {"//", Operator::floor_divide, 6},
    {"%", Operator::remainder, 6},
    {"**", Operator::whole_power, power_rank}, {"^", Operator::whole_power, power_rank}});

constexpr auto option_symbols = std::to_array<std::string_view>({
    "and", "&&", "or", "||", "not", "!", "(", ")", ","});
// clang-format on

std::optional<Value> read_python_number(std::string_view word) {
  std::string digits = lowercase(word);
  std::erase(digits, '_');
  const int base = digits.starts_with("0x")   ? 16
                   : digits.starts_with("0o") ? 8
                   : digits.starts_with("0b") ? 2
                                              : 10;
  if (base == 10 && digits.find_first_of(".e") != std::string::npos) {
    const std::optional<double> number = parse_real(digits);
    return number ? std::optional(make_real(*number)) : std::nullopt;
  }
  std::int64_t value = 0;
  // Python 2 wrote a long as 2L, which old .npy files have in their shapes.
  const char* const last = digits.data() + digits.size() - (digits.ends_with('l') ? 1 : 0);
  const auto [stop, error] =
      std::from_chars(digits.data() + (base == 10 ? 0 : 2), last, value, base);
  const bool looks_octal = base == 10 && digits.starts_with('0') && value != 0;
  return error == std::errc() && stop == last && !looks_octal ? std::optional(make_integer(value))
                                                              : std::nullopt;
}

Value python_number(std::string_view word) {
  std::optional<Value> value = read_python_number(word);
  if (!value) {
    throw FormatError(cat('\'', word, "' is not a number of at most 64 bits"));
  }
  return *std::move(value);
}

Value option_number(std::string_view word) {
  const std::optional<Number> value = read_integer(word);
  if (!value || *value > INT64_MAX) {
    throw FormatError(cat('\'', word, value ? "' overflows 64 bits" : "' is not an integer"));
  }
  return make_integer(static_cast<std::int64_t>(*value));
}

/// As --param reads it, so that "8" and 8 are the same value.
Value option_text(std::string text) {
  const ParameterValue value(std::move(text));
  return value.is_integer() ? make_integer(value.integer()) : make_string(value.text());
}

}  // namespace

const Dialect& python_dialect() {
  static const Dialect dialect{.operators = python_operators,
                               .symbols = python_symbols,
                               .functions = python_functions(),
                               .number = python_number,
                               .quoted = make_string,
                               .is_integral = false};
  return dialect;
}

const Dialect& option_dialect() {
  static const Dialect dialect{.operators = option_operators,
                               .symbols = option_symbols,
                               .functions = option_functions(),
                               .number = option_number,
                               .quoted = option_text,
                               .is_integral = true};
  return dialect;
}

}  // namespace hone::cli::expr
