#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <random>

#include "tools/cli/expression/option_expression.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

__extension__ using Wide = __int128;
using Answer = std::optional<Wide>;  // none where evaluation must fail

Wide floor_of(Wide a, Wide b) { return (a - (a % b + b) % b) / b; }

Answer power_of(Wide base, Wide exponent) {
  // Past 64, only the parity of the exponent matters to a result that fits.
  const Wide steps = std::min(exponent, 64 + exponent % 2);
  Wide result = 1;
  for (Wide i = 0; i < steps && result >= INT64_MIN && result <= INT64_MAX; ++i) {
    result *= base;
  }
  return exponent < 0 ? Answer() : result;
}

constexpr int atom = 9;

struct Operator {
  std::string symbol;
  int rank;  // higher binds tighter, and a function has that of an atom
  Answer (*apply)(Wide, Wide);
};

const std::vector<Operator> operators{
    {"||", 1, [](Wide a, Wide b) -> Answer { return a != 0 || b != 0; }},
    {" and ", 2, [](Wide a, Wide b) -> Answer { return a != 0 && b != 0; }},
    {"==", 3, [](Wide a, Wide b) -> Answer { return a == b; }},
    {"!=", 3, [](Wide a, Wide b) -> Answer { return a != b; }},
    {"<", 3, [](Wide a, Wide b) -> Answer { return a < b; }},
    {"<=", 3, [](Wide a, Wide b) -> Answer { return a <= b; }},
    {">", 3, [](Wide a, Wide b) -> Answer { return a > b; }},
    {">=", 3, [](Wide a, Wide b) -> Answer { return a >= b; }},
    {"+", 4, [](Wide a, Wide b) -> Answer { return a + b; }},
    {"-", 4, [](Wide a, Wide b) -> Answer { return a - b; }},
    {"*", 5, [](Wide a, Wide b) -> Answer { return a * b; }},
    {"/", 5, [](Wide a, Wide b) { return b == 0 ? Answer() : a / b; }},
    {"//", 5, [](Wide a, Wide b) { return b == 0 ? Answer() : floor_of(a, b); }},
    {"%", 5, [](Wide a, Wide b) { return b == 0 ? Answer() : a % b; }},
    {"^", 6, power_of},
    {"min", atom, [](Wide a, Wide b) -> Answer { return std::min(a, b); }},
    {"max", atom, [](Wide a, Wide b) -> Answer { return std::max(a, b); }},
    {"ceil_div", atom, [](Wide a, Wide b) { return b == 0 ? Answer() : -floor_of(-a, b); }},
};

const std::vector<UserParameter> declared_parameters{
    {"A", {-7}}, {"B", {-1}}, {"LOW", {INT64_MIN}}, {"HIGH", {INT64_MAX}}, {"WIDE", {1LL << 32}}};

struct Sample {
  std::string text;
  int rank = atom;
  Answer answer;

  [[nodiscard]] std::string within(int least) const {
    return rank < least ? '(' + text + ')' : text;
  }
};

Answer answer_of(const Operator& op, Answer left, Answer right) {
  if (left && ((op.symbol == "||" && *left != 0) || (op.symbol == " and " && *left == 0))) {
    right = 0;
  }
  const Answer answer = left && right ? op.apply(*left, *right) : Answer();
  return answer && *answer >= INT64_MIN && *answer <= INT64_MAX ? answer : Answer();
}

/// A random tree, written with no more parentheses than it needs.
Sample draw(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 5 == 0) {
    const UserParameter& parameter = declared_parameters[random() % declared_parameters.size()];
    const auto digit = random() % 10;
    return random() % 3 == 0 ? Sample{parameter.name, atom, parameter.values[0].integer()}
                             : Sample{std::to_string(digit), atom, digit};
  }
  const Operator& op = operators[random() % operators.size()];
  const Sample left = draw(random, depth - 1);
  const Sample right = draw(random, depth - 1);
  const Answer answer = answer_of(op, left.answer, right.answer);
  if (op.rank == atom) {
    return {op.symbol + '(' + left.text + ',' + right.text + ')', atom, answer};
  }
  const bool is_power = op.symbol == "^";
  const bool groups_leftwards = !is_power && op.rank != 3;
  return {left.within(op.rank + (groups_leftwards ? 0 : 1)) + op.symbol +
              right.within(op.rank + (is_power ? 0 : 1)),
          op.rank, answer};
}

std::optional<std::int64_t> evaluated(const std::string& text) {
  std::vector<ParameterValues::Entry> listed;
  listed.reserve(declared_parameters.size());
  for (const UserParameter& parameter : declared_parameters) {
    listed.emplace_back(parameter.name, parameter.values[0]);
  }
  try {
    return OptionExpression("--option", text, declared_parameters)
        .evaluate(ParameterValues(listed));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

TEST(ExpressionProperty, RandomTreesAgreeWithWiderArithmetic) {
  std::mt19937 random(1);
  int failures = 0;
  for (int i = 0; i < 5000; ++i) {
    const Sample sample = draw(random, 4);
    ASSERT_EQ(evaluated(sample.text), std::optional<std::int64_t>(sample.answer)) << sample.text;
    failures += sample.answer ? 0 : 1;
  }
  EXPECT_GT(failures, 500);
  EXPECT_LT(failures, 4000);
}

TEST(ExpressionProperty, AnySlipGivesAValueOrAUsageError) {
  const std::string_view slips = "()',.!-^*=<e0x_ \t\xff";
  std::mt19937 random(2);
  for (int i = 0; i < 5000; ++i) {
    std::string text = draw(random, 3).text;
    const std::size_t at = random() % text.size();
    const std::size_t removed = random() % 3;
    text.replace(at, removed, 1, slips[random() % slips.size()]);
    ASSERT_NO_THROW((void)evaluated(text)) << text;
  }
}

}  // namespace
}  // namespace hone::cli
