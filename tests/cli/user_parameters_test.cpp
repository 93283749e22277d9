#include "tools/cli/arguments/user_parameters.hpp"

#include <gmock/gmock.h>

#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> values_of(const std::string& list) {
  const std::vector<UserParameter> parameters = parse_parameters({"P=" + list});
  std::vector<std::string> texts;
  for (const ParameterValue& value : parameters.at(0).values) {
    texts.push_back(value.text());
  }
  return texts;
}

TEST(UserParameters, IntegersReachTheSourceInDecimal) {
  EXPECT_THAT(values_of("2^4, 1e3,0x10,-1,010"), ElementsAre("16", "1000", "-1", "10"));
}

TEST(UserParameters, RangesAddOrMultiplyAndLeaveTheBaselineFirst) {
  EXPECT_THAT(values_of("2,1..3"), ElementsAre("2", "1", "3"));
  EXPECT_THAT(values_of("-2..5:3"), ElementsAre("-2", "1", "4"));
  EXPECT_THAT(values_of("32..2^7:*2"), ElementsAre("32", "64", "128"));
  EXPECT_EQ(values_of("9223372036854775806..9223372036854775807").size(), 2U);
  EXPECT_EQ(values_of("1..65535").size(), max_parameter_values);
}

TEST(UserParameters, TextKeepsTheCommasWithinItsBrackets) {
  EXPECT_THAT(values_of("Pair<int, 2>,f(1,2),0.5f"), ElementsAre("Pair<int, 2>", "f(1,2)", "0.5f"));
  EXPECT_THAT(values_of("1<<4,1<<5"), ElementsAre("1<<4", "1<<5"));
}

TEST(UserParameters, BadWordsAreWrongUsage) {
  for (const char* word :
       {"P", "=1", "2P=1", "P-Q=1", "P=", "P=1,,2", "P=8..1", "P=1..", "P=a..b", "P=1..4:0",
        "P=0..4:*2", "P=1..4:*1", "P=1..1e18", "P=0,1..65535", "P=2^63"}) {
    EXPECT_THROW((void)parse_parameters({word}), UsageError) << word;
  }
  EXPECT_THROW((void)parse_parameters({"P=1", "P=2"}), UsageError);
}

TEST(UserParameters, CombinationsStartWithTheBaselineAndStopAtTheLimit) {
  const auto first = [](std::size_t most) {
    std::vector<std::int64_t> sums;
    for_each_combination(
        parse_parameters({"A=2,1", "B=10,20"}), most,
        [&](const ParameterValues& values) { sums.push_back(values["A"] + values["B"]); });
    return sums;
  };
  EXPECT_THAT(first(100), ElementsAre(12, 11, 22, 21));
  EXPECT_THAT(first(1), ElementsAre(12));
}

}  // namespace
}  // namespace hone::cli
