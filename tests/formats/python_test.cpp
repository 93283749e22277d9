#include "tools/cli/expression/python_expression.hpp"

#include <gmock/gmock.h>

#include "support/text.hpp"

namespace hone::cli::expr {
namespace {

using ::testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string shown(const Value& value) {
  if (!value.list) {
    return described(value);
  }
  std::vector<std::string> items(value.list->size());
  std::ranges::transform(*value.list, items.begin(), shown);
  return cat('[', join(items, ", "), ']');
}

/// With n=6, whose values are 2, 6 and 8.
std::string outcome(const std::string& text) {
  const Scope scope{{"n"}, {{"n", make_list({make_integer(2), make_integer(6), make_integer(8)})}}};
  try {
    return shown(PythonExpression("here", text, scope).evaluate({make_integer(6)}));
  } catch (const FormatError& error) {
    return error.what();
  }
}

void expect_values(const Cases& cases) {
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(outcome(text), value) << text;
  }
}

void expect_errors(const Cases& cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(outcome(text), HasSubstr(message)) << text.substr(0, 80);
  }
}

std::string times(int count, const std::string& text) { return join(std::vector(count, text), ""); }

TEST(Python, DivisionIsTrueOrRoundsDown) {
  expect_values({{"7 / 2, 8 / 2", "[3.5, 4.0]"},
                 {"7 // 2, -7 // 2, 7 // -2", "[3, -4, -4]"},
                 {"-7 % 3, 7 % -3, -6 % 3", "[2, -2, 0]"},
                 {"7.5 // 2, -7.5 % 2, 1 // 0.1", "[3.0, 0.5, 9.0]"},
                 {"32 % ((8 * 8) / 32) == 0", "True"}});
}

TEST(Python, OperatorsBindAsInPython) {
  expect_values({{"-2 ** 2, 2 ** -1, 2 ** 3 ** 2", "[-4, 0.5, 512]"},
                 {"2 ^ 3, 1 << 2 + 1, n & 3 == 2, ~n, -9 >> 1", "[1, 8, True, -7, -5]"},
                 {"10 - 3 - 2, not n == 5, True + True", "[5, True, 2]"},
                 {"1 if n < 3 else 2 if n < 7 else 3", "2"},
                 {"0x10 + 1_000 + 0b11, 1e-5, .5, 1e16", "[1019, 1e-05, 0.5, 1e+16]"},
                 {"(-1) ** (10 ** 18 + 1), (-2) ** 63", "[-1, -9223372036854775808]"}});
}

TEST(Python, ComparisonsChainAndLogicStopsEarly) {
  expect_values({{"2 <= n <= 8, 8 > n > 7, 1 > 2 > 1 // 0", "[True, False, False]"},
                 {"0 or n, 0 and 1 // 0, n or 1 // 0, '' or []", "[6, 0, 6, []]"},
                 {"n in (2, 6), n not in {2, 6}, 'lo' in 'float'", "[True, False, True]"},
                 {"1 == 1.0, '1' == 1, [1, 2] < [1, 3], 'a' < 'b'", "[True, False, True, True]"},
                 {"2 ** 53 + 1 > 2.0 ** 53", "True"}});
}

TEST(Python, ListsAreBuiltAndTakenApart) {
  expect_values({{"[1] + list(range(32, 96 + 1, 32))", "[1, 32, 64, 96]"},
                 {"[2 ** i for i in range(6) if i % 2]", "[2, 8, 32]"},
                 {"[a * b for a in (1, 2) for b in range(a, 3)]", "[1, 2, 4]"},
                 {"[n for n in range(n, 3, -2)] + [n]", "[6, 4, 6]"},
                 {"[[a + b for b in [1]] for a in [2, 3]]", "[[3], [4]]"},
                 {"[4, 5, 6][-1], range(9)[1:7:2], 'abc'[::-1]", "[6, [1, 3, 5], 'cba']"},
                 {"[0] * 2, (1,), (), 'float' + str(4)", "[[0, 0], [1], [], 'float4']"}});
}

TEST(Python, FunctionsGiveWhatPythonsDo) {
  expect_values(
      {{"min(n, 4), max([1, 2.5]), abs(-n), len('abc')", "[4, 2.5, 6, 3]"},
       {"int(-2.7), int('12'), float(n), round(2.5), round(3.5)", "[-2, 12, 6.0, 2, 4]"},
       {"sum(i for i in range(5)), sorted([3, 1]), all([]), any([0])", "[10, [1, 3], True, False]"},
       {"math.ceil(n / 4), math.floor(-0.5), math.log2(8)", "[2, -1, 3.0]"}});
}

TEST(Python, MaxOfOneParameterLooksAtAllItsValues) {
  expect_values({{"max(n), min(n), max(n, 1)", "[8, 2, 6]"}});
}

TEST(Python, AnErrorSaysWhereOrWithWhichValues) {
  expect_errors({{"1 + m", "here: column 5: 'm' is an unknown name"},
                 {"n % (n - 6)", "here: division by zero with n=6"},
                 {"n > 1 && n < 9", "Python has 'and' and 'or'"},
                 {"(1 + 2", "expected ')', but found the end"},
                 {"", "expected a value"},
                 {"n = 6", "column 3: '=' has no meaning"},
                 {"010", "is not a number"},
                 {"[1][1]", "the index 1 is outside 1 item"},
                 {"'a' < 1", "have no order"},
                 {"-[1]", "a list is not a number"},
                 {"range(1.5)", "1.5 is not an integer"},
                 {"range()", "range takes 1 to 3 arguments, not 0"},
                 {"(-8) ** 0.5", "not real"}});
}

TEST(Python, NothingOutsideTheScopeCanBeReached) {
  expect_errors({{"__import__('os')", "there is no function '__import__'"},
                 {"open('x')", "there is no function 'open'"},
                 {"n.real", "unknown name"},
                 {"().__class__", "has no meaning"},
                 {"lambda: 1", "expected a value"}});
}

TEST(Python, EachLimitEndsTheWork) {
  expect_errors({{"9 ** 9 ** 9", "overflows"},
                 {"1 << 63", "overflows"},
                 {"(-2) ** 63 // -1", "overflows"},
                 {"int(1e19)", "does not fit"},
                 {"range(10 ** 18)", "more than 100000 items"},
                 {"'ab' * 10 ** 18", "more than 100000 items"},
                 {"[0 for a in range(9999) for b in range(9999) if 0]", "1000000 steps"},
                 {"[[[0] * 9999] * 9999] * 9999 == [[[0] * 9999] * 9999] * 9999", "1000000 steps"},
                 {times(33, "(") + "1" + times(33, ")"), "nested more than 32"},
                 {times(9999, "-") + "1", "nested more than 32"},
                 {times(9999, "1**") + "1", "nested more than 32"},
                 {"'a'" + times(9999, "[0]"), "nested more than 32"},
                 {times(40000, "1+") + "1", "more than 65536 characters"}});
  expect_values({{times(30000, "1+") + "1", "30001"},
                 {times(32, "(") + "1" + times(32, ")"), "1"},
                 {"len(range(100000))", "100000"}});
}

}  // namespace
}  // namespace hone::cli::expr
