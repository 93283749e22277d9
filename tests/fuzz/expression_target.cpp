// The input is an expression, and also a number of the command line.
#include <algorithm>

#include "fuzz/seeds.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/expression/option_expression.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::fuzz {
namespace {

using cli::UsageError;

std::optional<std::int64_t> value_of(const std::string& text, std::int64_t n) {
  static const std::vector<UserParameter> declared{{"N", {1}}, {"T", {"float", "half"}}};
  return unless_refused<UsageError>([&] {
    return cli::OptionExpression("--x", text, declared)
        .evaluate(ParameterValues({{"N", n}, {"T", "float"}}));
  });
}

/// Whether one more level of nesting is sure to stay within the limits.
bool has_room(std::string_view text) {
  const auto may_nest = [](char c) {
    return std::string_view("(+-!^*n").find(c) != std::string::npos;
  };
  return text.size() < cli::max_expression_length / 2 &&
         std::ranges::count_if(text, may_nest) < cli::expr::max_depth - 1;
}

bool check_expression(const std::string& text, std::int64_t n) {
  const auto value = value_of(text, n);
  if (value && has_room(text)) {
    require(value_of("(" + text + ")", n) == value, "parentheses change nothing");
    require(value_of("not (" + text + ")", n) == (*value == 0 ? 1 : 0), "not gives the opposite");
  }
  return value.has_value();
}

void check_numbers(std::string_view text) {
  using enum TypeKind;
  for (const cli::ScalarType type : {cli::ScalarType{signed_integer, 1}, cli::uint64, cli::float32,
                                     cli::ScalarType{half, 2}, cli::ScalarType{bfloat16, 2}}) {
    const auto number = unless_refused<UsageError>([&] { return cli::parse_number(text, type); });
    require(!number || cli::holds(type, *number), "a number fits the type that it was read for");
  }
  const auto dim = unless_refused<UsageError>([&] { return cli::parse_dim("--x", text); });
  require(!dim || (dim->x > 0 && dim->y > 0 && dim->z > 0 && dim->count() > 0),
          "a size is positive");
}

bool check_expression(std::string_view input) {
  check_numbers(input);
  const std::string text(input);
  check_expression(text, INT64_MIN);
  return check_expression(text, 8);
}

Texts expression_seeds() {
  return {"ceil_div(2^20, N * 4) // 3 % -7", "1 <= N < 0x40 and not T == half || T != 'float'",
          "min(N, 3, max(-N, +1e3)) ** 2 / !0", "2.5e6"};
}

}  // namespace

Target expression_target() {
  return {"expression", check_expression, expression_seeds,
          words_in("( ) , + - * ** / // % ^ < <= == != && || ! not and or min( max( ceil_div( N T "
                   "' true 0x e nan inf 9223372036854775807 18446744073709551616")};
}

}  // namespace hone::fuzz
