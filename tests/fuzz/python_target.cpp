// The input is a Python expression of a T1 problem.
#include "fuzz/seeds.hpp"
#include "tools/cli/expression/python_expression.hpp"

namespace hone::fuzz {
namespace {

namespace expr = cli::expr;

std::optional<expr::Value> python_value_of(const std::string& text, std::int64_t n) {
  static const expr::Scope scope{
      {"n", "t"}, {{"n", expr::make_list({expr::make_integer(2), expr::make_integer(8)})}}};
  return unless_refused<cli::FormatError>([&] {
    return expr::PythonExpression("x", text, scope)
        .evaluate({expr::make_integer(n), expr::make_string("float")});
  });
}

bool check_python(std::string_view input) {
  const std::string text(input);
  (void)python_value_of(text, INT64_MIN);
  const auto value = python_value_of(text, 8);
  if (!value) {
    return false;
  }
  require(!value->list || value->list->size() <= expr::max_items, "a list keeps its limit");
  require(!value->string || value->string->size() <= expr::max_items, "a string keeps its limit");
  // One more level may be past a limit.
  if (const auto opposite = python_value_of("not (" + text + ")", 8)) {
    require(is_true(*opposite) != is_true(*value), "not gives the opposite");
  }
  if (value->is_number()) {
    const auto again = python_value_of(to_text(*value), 8);
    require(!again || to_text(*again) == to_text(*value), "a number reads back as it is written");
  }
  return true;
}

Texts python_seeds() {
  return {"[1, 2] + [2**i for i in range(0, n) if i % 3][::-1]",
          "32 <= n * max(n) <= 1024 and not t == 'half' or n in {1, 2}",
          "-n // 3 % 7 / 2.5e0 if n & 1 << 3 else math.ceil(sum(x for x in (1, .5)))",
          "sorted(t * 2)[-1] + str(~n)"};
}

}  // namespace

Target python_target() {
  return {"python", check_python, python_seeds,
          words_in("( ) [ ] , : + - * ** / // % << >> < == != not and or in if else for n t ' \\ "
                   "range( min( len( int( round( True 0x 1e308 0.0 99999 9223372036854775807")};
}

}  // namespace hone::fuzz
