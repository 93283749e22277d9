#include "tools/cli/expression/functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/expression/operators.hpp"

namespace hone::cli::expr {
namespace {

/// For a function that looks at every item.
List all_items(const Value& value, Steps& steps) {
  const auto items = items_of(value, steps);
  steps.take(items->size());
  return *items;
}

Value range(const List& in, Steps& steps) {
  const std::int64_t start = in.size() > 1 ? as_integer(in[0]) : 0;
  const std::int64_t stop = as_integer(in[in.size() > 1 ? 1 : 0]);
  const std::int64_t step = in.size() > 2 ? as_integer(in[2]) : 1;
  if (step == 0) {
    throw FormatError("the step of a range is 0");
  }
  List items;
  for (std::int64_t at = start; (step > 0 ? at < stop : at > stop) && items.size() <= max_items;) {
    items.push_back(make_integer(at));
    if (__builtin_add_overflow(at, step, &at)) {
      break;
    }
  }
  steps.make_room(items.size());
  return make_list(std::move(items));
}

template <Operator Beats>
Value extreme(const List& in, Steps& steps) {
  const List items = in.size() == 1 ? all_items(in[0], steps) : in;
  if (items.empty()) {
    throw FormatError("an empty list has no min or max");
  }
  const Value* best = items.data();
  for (const Value& item : std::span(items).subspan(1)) {
    best = is_true(operate(Beats, item, *best, steps)) ? &item : best;
  }
  return *best;
}

template <Operator Op>
Value of_two(const List& in, Steps& steps) {
  return operate(Op, in[0], in[1], steps);
}

template <Operator Op, std::int64_t Start>
Value fold(const List& in, Steps& steps) {
  Value total = in.size() > 1 ? in[1] : make_integer(Start);
  for (const Value& item : all_items(in[0], steps)) {
    total = operate(Op, total, item, steps);
  }
  return total;
}

Value sorted(const List& in, Steps& steps) {
  List items = all_items(in[0], steps);
  std::ranges::stable_sort(items, [&](const Value& a, const Value& b) {
    const std::partial_ordering found = order(a, b, steps);
    if (found == std::partial_ordering::unordered) {
      throw FormatError("nan cannot be sorted");
    }
    return std::is_lt(found);
  });
  return make_list(std::move(items));
}

Value to_list(const List& in, Steps& steps) { return make_list(all_items(in[0], steps)); }

Value all_true(const List& in, Steps& steps) {
  return make_bool(std::ranges::all_of(all_items(in[0], steps), is_true));
}

Value any_true(const List& in, Steps& steps) {
  return make_bool(std::ranges::any_of(all_items(in[0], steps), is_true));
}

Value absolute(const List& in, Steps& steps) {
  return in[0].is_integer()
             ? operate(Operator::multiply, in[0], make_integer(in[0].integer < 0 ? -1 : 1), steps)
             : make_real(std::abs(as_real(in[0])));
}

template <class Parse>
auto parsed(const Value& text, Parse parse, Steps& steps) {
  steps.take(text.string->size());
  const auto number = parse(trim(*text.string));
  if (!number) {
    throw FormatError(described(text) + " does not spell such a number");
  }
  return *number;
}

Value to_integer(const List& in, Steps& steps) {
  return make_integer(in[0].string ? parsed(in[0], parse_integer, steps) : truncated(in[0]));
}

Value to_real(const List& in, Steps& steps) {
  return make_real(in[0].string ? parsed(in[0], parse_real, steps) : as_real(in[0]));
}

Value whole(const Value& value, double (*round)(double)) {
  return make_integer(truncated(value.is_integer() ? value : make_real(round(as_real(value)))));
}

Value mathematical(const Value& value, double (*function)(double)) {
  const double result = function(as_real(value));
  if (!std::isfinite(result)) {
    throw FormatError(described(value) + " is outside the function's domain");
  }
  return make_real(result);
}

using In = const List&;

// clang-format off
constexpr auto of_python = std::to_array<Function>({
    {"abs", 1, 1, absolute},
    {"all", 1, 1, all_true},
    {"any", 1, 1, any_true},
    {"bool", 1, 1, [](In in, Steps&) { return make_bool(is_true(in[0])); }},
    {"float", 1, 1, to_real},
    {"int", 1, 1, to_integer},
    {"len", 1, 1, [](In in, Steps& s) { return make_integer(std::ssize(*items_of(in[0], s))); }},
    {"list", 1, 1, to_list},
    {"max", 1, max_items, extreme<Operator::greater>},
    {"min", 1, max_items, extreme<Operator::less>},
    {"pow", 2, 2, of_two<Operator::power>},
    {"range", 1, 3, range},
    {"round", 1, 1, [](In in, Steps&) { return whole(in[0], std::nearbyint); }},
    {"sorted", 1, 1, sorted},
    {"str", 1, 1, [](In in, Steps&) { return in[0].string ? in[0] : make_string(to_text(in[0])); }},
    {"sum", 1, 2, fold<Operator::add, 0>},
    {"tuple", 1, 1, to_list},
    {"math.ceil", 1, 1, [](In in, Steps&) { return whole(in[0], std::ceil); }},
    {"math.floor", 1, 1, [](In in, Steps&) { return whole(in[0], std::floor); }},
    {"math.log2", 1, 1, [](In in, Steps&) { return mathematical(in[0], std::log2); }},
    {"math.prod", 1, 1, fold<Operator::multiply, 1>},
    {"math.sqrt", 1, 1, [](In in, Steps&) { return mathematical(in[0], std::sqrt); }},
});

constexpr auto of_options = std::to_array<Function>({
    {"min", 2, max_items, extreme<Operator::less>},
    {"max", 2, max_items, extreme<Operator::greater>},
    {"ceil_div", 2, 2, of_two<Operator::ceil_divide>},
});
// clang-format on

}  // namespace

std::span<const Function> python_functions() { return of_python; }

std::span<const Function> option_functions() { return of_options; }

}  // namespace hone::cli::expr
