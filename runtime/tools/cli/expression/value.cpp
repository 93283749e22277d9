#include "tools/cli/expression/value.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace hone::cli::expr {
namespace {

using enum Value::Kind;

std::string real_text(double value) {
  const double size = std::abs(value);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 32> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr);
  return std::isnan(value) ? "nan" : is_plain && !contains(text, ".") ? text + ".0" : text;
}

}  // namespace

Value make_bool(bool value) { return {.kind = boolean, .integer = value ? 1 : 0}; }
Value make_integer(std::int64_t value) { return {.kind = integer, .integer = value}; }
Value make_real(double value) { return {.kind = real, .real = value}; }

Value make_string(std::string text) {
  return {.kind = string, .string = std::make_shared<const std::string>(std::move(text))};
}

Value make_list(List items) {
  return {.kind = list, .list = std::make_shared<const List>(std::move(items))};
}

void Steps::take(std::size_t count) {
  taken_ += count;
  if (taken_ > max_steps) {
    throw FormatError(cat("it takes more than ", max_steps, " steps"));
  }
}

void Steps::make_room(std::uint64_t items) {
  if (items > max_items) {
    throw FormatError(cat("a list or string has more than ", max_items, " items"));
  }
  take(items);
}

bool is_true(const Value& value) {
  switch (value.kind) {
    case real:
      return value.real != 0;
    case string:
      return !value.string->empty();
    case list:
      return !value.list->empty();
    default:
      return value.integer != 0;
  }
}

std::int64_t as_integer(const Value& value) {
  if (!value.is_integer()) {
    throw FormatError(described(value) + " is not an integer");
  }
  return value.integer;
}

double as_real(const Value& value) {
  if (!value.is_number()) {
    throw FormatError(described(value) + " is not a number");
  }
  return value.is_integer() ? static_cast<double>(value.integer) : value.real;
}

std::int64_t truncated(const Value& value) {
  if (value.is_integer()) {
    return value.integer;
  }
  const double number = as_real(value);
  if (std::isnan(number) || number < -0x1p63 || number >= 0x1p63) {
    throw FormatError(described(value) + " does not fit a 64-bit integer");
  }
  return static_cast<std::int64_t>(number);
}

std::shared_ptr<const List> items_of(const Value& value, Steps& steps) {
  if (value.is_number()) {
    throw FormatError(described(value) + " is not a list");
  }
  if (value.kind == list) {
    return value.list;
  }
  steps.make_room(value.string->size());
  List characters;
  for (const char c : *value.string) {
    characters.push_back(make_string({c}));
  }
  return make_list(std::move(characters)).list;
}

std::string to_text(const Value& value) {
  switch (value.kind) {
    case boolean:
      return value.integer != 0 ? "True" : "False";
    case integer:
      return std::to_string(value.integer);
    case real:
      return real_text(value.real);
    case string:
      return *value.string;
    default:
      throw FormatError("a list cannot be used as text");
  }
}

std::string described(const Value& value) {
  if (value.is_number()) {
    return to_text(value);
  }
  return value.kind == list ? "a list" : cat('\'', value.string->substr(0, 60), '\'');
}

}  // namespace hone::cli::expr
