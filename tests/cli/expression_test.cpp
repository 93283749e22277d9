#include "tools/cli/expression/option_expression.hpp"

#include <gmock/gmock.h>

#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using ::testing::HasSubstr;

const std::vector<UserParameter> declared{
    {"X", {8, 16}}, {"ZERO", {0}}, {"T", {"float", "double", "unsigned int"}}, {"ON", {"true"}}};

std::int64_t value_of(const std::string& text) {
  const ParameterValues values({{"X", 8}, {"ZERO", 0}, {"T", "float"}, {"ON", "true"}});
  return OptionExpression("--option", text, declared).evaluate(values);
}

std::string error_of(const std::string& text) {
  try {
    return "no error, but " + std::to_string(value_of(text));
  } catch (const UsageError& error) {
    return error.what();
  }
}

void expect_values(const std::vector<std::pair<std::string, std::int64_t>>& cases) {
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(value_of(text), value) << text;
  }
}

void expect_errors(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(error_of(text), HasSubstr(message)) << text;
  }
}

TEST(Expression, PlainIntegersKeepTheirMeaning) {
  expect_values({{"2^20", 1 << 20},
                 {"1e6", 1000000},
                 {"2.5e+6", 2500000},
                 {"0xfe+1", 255},
                 {"+7", 7},
                 {"9223372036854775807", INT64_MAX},
                 {"(-2)^63", INT64_MIN}});
}

TEST(Expression, OperatorsBindAsDocumented) {
  expect_values({{"1 + 2*3", 7},
                 {"10 - 3 - 2", 5},
                 {"2^3**2", 512},
                 {"-2^2", -4},
                 {"2*X^2", 128},
                 {"1 || 0 && 0", 1},
                 {"not X == 3", 1},
                 {"!X == 3", 0},
                 {"X and 5", 1},
                 {"min(X, 9, 3) + max(1, X)", 11},
                 {"0^0", 1},
                 {"(-1)^(2^62+1)", -1}});
}

TEST(Expression, EachDivisionRoundsItsOwnWay) {
  expect_values({{"-7/2", -3},
                 {"-7//2", -4},
                 {"-7%2", -1},
                 {"ceil_div(-7,2)", -3},
                 {"ceil_div(1000,16)", 63},
                 {"ceil_div(16,X)", 2},
                 {"(-2)^63 % -1", 0}});
}

TEST(Expression, ComparisonsChain) {
  expect_values({{"4 <= X <= 8", 1}, {"9 < X < 20", 0}, {"9 > X > 2", 1}, {"(9 > X) > 2", 0}});
}

TEST(Expression, WhatIsNotNeededIsNotEvaluated) {
  expect_values({{"ZERO != 0 && X/ZERO", 0}, {"!ZERO or X%ZERO", 1}, {"0 < ZERO < X/ZERO", 0}});
}

TEST(Expression, TextComparesBareOrQuoted) {
  expect_values({{"T == float", 1},
                 {"T == double", 0},
                 {"T != 'unsigned int'", 1},
                 {"\"float\" == T", 1},
                 {"T == 0", 0},
                 {"ON == 1", 1},
                 {"ON != false", 1}});
  expect_errors({{"1 + T", "column 5: the text 'float'"},
                 {"T < double", "only == and !="},
                 {"T", "used as a number"},
                 {"T == flaot", "column 6: 'flaot' is an unknown name"}});
}

TEST(Expression, AnErrorPointsAtItsPlaceAndGivesTheValues) {
  EXPECT_EQ(error_of("X / ZERO"),
            "--option, column 3: division by zero with X=8 and ZERO=0\n  X / ZERO\n    ^");
  expect_errors({{"2^63", "column 2: the result overflows"},
                 {"-(-2)^63", "column 1: the result overflows"},
                 {"(-2)^63 / -1", "column 9: the result overflows"},
                 {"1e19", "overflows"},
                 {"2^-1", "exponent is negative"},
                 {"ceil_div(1,0)", "column 1: division by zero"}});
}

TEST(Expression, BadSyntaxSaysWhatWasExpected) {
  expect_errors({{"", "column 1: expected a value"},
                 {"X +", "column 4: expected a value"},
                 {"(X", "expected ')', but found the end"},
                 {"X 2", "expected an operator"},
                 {"X = 2", "write =="},
                 {"X $ 2", "column 3"},
                 {"T == 'a", "not closed"},
                 {"1.5", "'1.5' is not an integer"},
                 {"abs(X)", "column 1: there is no function 'abs'; hone has min, max and ceil_div"},
                 {"min(X)", "2 or more"},
                 {"ceil_div(1,2,3)", "takes 2 arguments"},
                 {"0 && Y", "--param declares X, ZERO, T and ON"}});
}

TEST(Expression, PythonsListsAndBitsAreRefused) {
  expect_errors({{"1, 2", "column 2: expected an operator"},
                 {"(1, 2)", "column 3: expected ')'"},
                 {"[1]", "'[' has no meaning"},
                 {"X & 1", "write &&"},
                 {"X << 1", "column 4: expected a value"},
                 {"1 if X else 2", "expected an operator, but found 'if'"},
                 {"min(T, T)", "column 5: the text 'float'"},
                 {"T and 1", "column 1: the text 'float'"}});
}

TEST(Expression, PythonsOtherKeywordsMayNameParameters) {
  const OptionExpression sum("--option", "in + is + True",
                             {{"in", {1}}, {"is", {2}}, {"True", {4}}});
  EXPECT_EQ(sum.evaluate(ParameterValues({{"in", 1}, {"is", 2}, {"True", 4}})), 7);
}

TEST(Expression, LengthAndDepthHaveLimits) {
  std::string sum = " 1";
  while (sum.size() < max_expression_length) {
    sum += "+1";
  }
  EXPECT_EQ(value_of(sum), 2048);
  EXPECT_THAT(error_of(sum + " "), HasSubstr("at most 4096 characters"));

  const std::string deep =
      std::string(expr::max_depth, '(') + "X" + std::string(expr::max_depth, ')');
  EXPECT_EQ(value_of(deep), 8);
  expect_errors({{"(" + deep + ")", "more than 32 deep"}, {std::string(4000, '-') + "1", "deep"}});
}

}  // namespace
}  // namespace hone::cli
