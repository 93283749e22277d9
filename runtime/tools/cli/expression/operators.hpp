#pragma once

#include <compare>
#include <cstdint>

#include "tools/cli/expression/value.hpp"

namespace hone::cli::expr {

// clang-format off
enum class Operator : std::uint8_t {
  add, subtract, multiply, divide, floor_divide, modulo, power,
  bit_or, bit_xor, bit_and, shift_left, shift_right,
  quotient, remainder, ceil_divide, whole_power,  // of integers; the first two as in C++
  equal, unequal, less, at_most, greater, at_least, in, not_in,
};
// clang-format on

/// As Python has it, except that an integer which needs more than 64 bits is an error.
[[nodiscard]] Value operate(Operator op, const Value& left, const Value& right, Steps& steps);

/// Throws for values that have no order, such as a number and a string.
[[nodiscard]] std::partial_ordering order(const Value& left, const Value& right, Steps& steps);

}  // namespace hone::cli::expr
