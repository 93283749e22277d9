#include "tools/cli/expression/operators.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/arguments/scalar.hpp"

namespace hone::cli::expr {
namespace {

using enum Operator;
__extension__ using Wide = __int128;

std::int64_t narrowed(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) {
    throw FormatError("the result overflows 64 bits");
  }
  return static_cast<std::int64_t>(value);
}

std::int64_t integer_power(std::int64_t base, std::int64_t exponent) {
  // Past 64 only the parity matters: any base but 0, 1 and -1 has overflowed by then.
  std::int64_t result = 1;
  for (auto left = std::min(exponent, 64 + exponent % 2); left > 0; --left) {
    result = narrowed(Wide{result} * base);
  }
  return result;
}

Wide on_integers(Operator op, std::int64_t a, std::int64_t b) {
  if ((op == shift_left || op == shift_right) && b < 0) {
    throw FormatError("a shift is negative");
  }
  if (op == whole_power && b < 0) {
    throw FormatError("the exponent is negative");
  }
  const Wide wide = a;
  const auto was_rounded_up = [&] { return wide % b != 0 && (a < 0) != (b < 0); };
  // clang-format off
  switch (op) {
    case add: return wide + b;
    case subtract: return wide - b;
    case multiply: return wide * b;
    case floor_divide: return wide / b - (was_rounded_up() ? 1 : 0);
    case modulo: return wide % b + (was_rounded_up() ? b : 0);
    case quotient: return wide / b;
    case Operator::remainder: return wide % b;
    case ceil_divide: return wide / b + (wide % b != 0 && !was_rounded_up() ? 1 : 0);
    case power: case whole_power: return integer_power(a, b);
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case bit_and: return a & b;
    case shift_left: return wide << std::min<std::int64_t>(b, 64);
    default: return wide >> std::min<std::int64_t>(b, 64);
  }
  // clang-format on
}

double real_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (!std::isfinite(result) && std::isfinite(base) && std::isfinite(exponent)) {
    throw FormatError(base == 0 ? "division by zero" : "a power is too large, or not real");
  }
  return result;
}

double real_modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest == 0 ? std::copysign(0.0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

double on_reals(Operator op, double a, double b) {
  // clang-format off
  switch (op) {
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case divide: return a / b;
    // Not floor(a / b), which is 10 for 1 // 0.1 where Python has 9.
    case floor_divide: return std::copysign(std::round((a - real_modulo(a, b)) / b), a / b);
    case modulo: return real_modulo(a, b);
    default: return real_power(a, b);
  }
  // clang-format on
}

Value on_numbers(Operator op, const Value& a, const Value& b) {
  const bool divides = (op >= divide && op <= modulo) || (op >= quotient && op <= ceil_divide);
  if (divides && as_real(b) == 0) {
    throw FormatError("division by zero");
  }
  if (op >= bit_or) {
    const std::int64_t bits = narrowed(on_integers(op, as_integer(a), as_integer(b)));
    const bool is_logic =
        op <= bit_and && a.kind == Value::Kind::boolean && b.kind == Value::Kind::boolean;
    return is_logic ? make_bool(bits != 0) : make_integer(bits);
  }
  if (a.is_integer() && b.is_integer() && op != divide && (op != power || b.integer >= 0)) {
    return make_integer(narrowed(on_integers(op, a.integer, b.integer)));
  }
  return make_real(on_reals(op, as_real(a), as_real(b)));
}

template <class Sequence>
Sequence joined(const Sequence& first, const Sequence& second, Steps& steps) {
  steps.make_room(first.size() + second.size());
  Sequence both = first;
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

template <class Sequence>
Sequence repeated(const Sequence& part, std::int64_t times, Steps& steps) {
  const std::size_t size = part.size() * std::clamp<std::int64_t>(times, 0, max_items + 1);
  steps.make_room(size);
  Sequence all;
  while (all.size() < size) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

Value arithmetic(Operator op, const Value& a, const Value& b, Steps& steps) {
  if (op == add && !a.is_number() && a.kind == b.kind) {
    return a.list ? make_list(joined(*a.list, *b.list, steps))
                  : make_string(joined(*a.string, *b.string, steps));
  }
  if (op == multiply && a.is_number() != b.is_number()) {
    const Value& part = a.is_number() ? b : a;
    const std::int64_t times = as_integer(a.is_number() ? a : b);
    return part.list ? make_list(repeated(*part.list, times, steps))
                     : make_string(repeated(*part.string, times, steps));
  }
  return on_numbers(op, a, b);
}

bool are_equal(const Value& a, const Value& b, Steps& steps) {
  steps.take();
  if (a.list && b.list) {
    return std::ranges::equal(*a.list, *b.list,
                              [&](auto& x, auto& y) { return are_equal(x, y, steps); });
  }
  return (a.kind == b.kind || (a.is_number() && b.is_number())) && std::is_eq(order(a, b, steps));
}

bool is_in(const Value& item, const Value& whole, Steps& steps) {
  if (!whole.string) {
    return std::ranges::any_of(*items_of(whole, steps),
                               [&](const Value& other) { return are_equal(item, other, steps); });
  }
  if (!item.string) {
    throw FormatError(described(item) + " is not a string");
  }
  steps.take(whole.string->size() * (1 + item.string->size() / 64));
  return contains(*whole.string, *item.string);
}

}  // namespace

std::partial_ordering order(const Value& left, const Value& right, Steps& steps) {
  if (left.is_number() && right.is_number()) {
    const auto exactly = [](const Value& value) {
      return value.is_integer() ? static_cast<Number>(value.integer) : value.real;
    };
    return exactly(left) <=> exactly(right);
  }
  if (left.kind != right.kind) {
    throw FormatError(cat(described(left), " and ", described(right), " have no order"));
  }
  if (left.string) {
    steps.take(left.string->size());
    return *left.string <=> *right.string;
  }
  const auto [a, b] = std::ranges::mismatch(
      *left.list, *right.list, [&](auto& x, auto& y) { return are_equal(x, y, steps); });
  if (a == left.list->end() || b == right.list->end()) {
    return left.list->size() <=> right.list->size();
  }
  return order(*a, *b, steps);
}

Value operate(Operator op, const Value& left, const Value& right, Steps& steps) {
  // clang-format off
  switch (op) {
    case equal: return make_bool(are_equal(left, right, steps));
    case unequal: return make_bool(!are_equal(left, right, steps));
    case less: return make_bool(std::is_lt(order(left, right, steps)));
    case at_most: return make_bool(std::is_lteq(order(left, right, steps)));
    case greater: return make_bool(std::is_gt(order(left, right, steps)));
    case at_least: return make_bool(std::is_gteq(order(left, right, steps)));
    case in: return make_bool(is_in(left, right, steps));
    case not_in: return make_bool(!is_in(left, right, steps));
    default: return arithmetic(op, left, right, steps);
  }
  // clang-format on
}

}  // namespace hone::cli::expr
