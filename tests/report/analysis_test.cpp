#include <gmock/gmock.h>

#include <algorithm>

#include "report/samples.hpp"
#include "tools/cli/report/comparisons.hpp"
#include "tools/cli/report/contributions.hpp"
#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/rejections.hpp"

namespace hone::test {
namespace {

using namespace cli::reporting;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Contribution of(const std::string& axis, std::vector<Trial> trials) {
  const std::vector<Contribution> axes = contributions(tuning(std::move(trials))).axes;
  return axes.at(std::ranges::find(axes, axis, &Contribution::axis) - axes.begin());
}

TEST(AxisColumns, FollowQuotesAndJoinARepeatedOption) {
  const auto columns = axis_columns(
      {timed(R"('-DT=unsigned int' '-DC='\''x'\''' -X=a -X=b -G)", 1), timed("-DT=int '-DU=", 1)});
  std::vector<std::string> first;
  first.reserve(columns.size());
  for (const AxisColumn& column : columns) {
    first.push_back(column.name + ":" + column.values[column.of_trial[0]]);
  }
  EXPECT_THAT(first, ElementsAre("-DT:unsigned int", "-DC:'x'", "-X:a b", "-G:true", "-DU:"));
}

TEST(Contribution, ComesFromTheWinnersOwnPairBeforeAnyOther) {
  const Contribution a = of("-a", {timed("-a=0 -b=0", 100), timed("-a=1 -b=1", 40),
                                   timed("-a=0 -b=1", 80), timed("-a=1 -b=0", 100)});
  EXPECT_EQ(a.evidence, Evidence::winner);
  EXPECT_DOUBLE_EQ(a.speedup, 2);
  EXPECT_EQ(a.pairs, 2U);
  EXPECT_DOUBLE_EQ(a.least, 1);
  EXPECT_FALSE(a.within_spread);
}

TEST(Contribution, IsElseTheMedianOfOtherPairs) {
  const Contribution a =
      of("-a", {timed("-a=0 -b=0", 100), timed("-a=1 -b=9", 5), timed("-a=1 -b=0", 50),
                timed("-a=0 -b=1", 90), timed("-a=1 -b=1", 30), timed("-a=0 -b=2", 100),
                timed("-a=1 -b=2", 10)});
  EXPECT_EQ(a.evidence, Evidence::pairs);
  EXPECT_DOUBLE_EQ(a.speedup, 3);
}

TEST(Contribution, IsNotCreditedWhereAxesOnlyChangedTogether) {
  const Contribution a = of("-a", {timed("-a=0 -b=0", 100), timed("-a=1 -b=1", 50)});
  EXPECT_EQ(a.evidence, Evidence::confounded);
  EXPECT_EQ(a.pairs, 0U);
}

TEST(Contribution, HasNoEvidenceFromRejectedTrials) {
  const Contribution b = of("-b", {timed("-a=0 -b=0", 100), timed("-a=1 -b=0", 50),
                                   failed("-a=1 -b=1", Status::wrong, "")});
  EXPECT_EQ(b.evidence, Evidence::none);
  EXPECT_FALSE(b.changed);
}

TEST(Contribution, OfAKeptAxisIsThatOfItsBestOtherValue) {
  const Contribution b = of("-b", {timed("-a=0 -b=0", 100), timed("-a=1 -b=0", 50),
                                   timed("-a=1 -b=1", 200), timed("-a=1 -b=2", 50.2)});
  EXPECT_EQ(b.to, "2");
  EXPECT_LT(b.speedup, 1);
  EXPECT_TRUE(b.within_spread);
}

TEST(Contribution, OfADuplicateIsExactlyNothing) {
  const Contribution b =
      of("-b", {timed("-a=0 -b=0", 100), timed("-a=1 -b=0", 50),
                failed("-a=1 -b=1", Status::duplicate, "the same code as -a=1 -b=0")});
  EXPECT_TRUE(b.same_code);
  EXPECT_EQ(b.speedup, 1);
}

TEST(Contribution, IsNotGivenForAnAxisWithOneValue) {
  EXPECT_THAT(contributions(simple_tuning()).constant, ElementsAre("-block=256"));
}

TEST(Rejections, AreGroupedByCauseWhateverTheNumbers) {
  const Report report = tuning({
      timed("-a=0 -b=0", 1),
      timed("-a=0 -b=1", 1),
      failed("-a=2 -b=0", Status::compile_failed, "k.cu(1): warning: x\nk.cu(9): error: no"),
      failed("-a=1 -b=1", Status::wrong, "out1 is off by 2e-3, and 1e-5 is allowed"),
      failed("-a=1 -b=2", Status::wrong, "out1 is off by 1.5e-1, and 1e-5 is allowed"),
      failed("-a=3 -b=2", Status::wrong, "out2 is off by 2e-3, and 1e-5 is allowed"),
      failed("-a=4 -b=0", Status::duplicate, "the same code as -a=0 -b=0"),
  });
  const std::vector<Rejection> groups = rejections(report);
  ASSERT_EQ(groups.size(), 3U);
  EXPECT_EQ(groups[0].trials.size(), 2U);
  EXPECT_THAT(groups[0].shared, ElementsAre("-a=1"));
  EXPECT_EQ(groups[1].headline, "k.cu(9): error: no");
}

TEST(Comparisons, PairEqualSizesAndNeedNoWarning) {
  const auto found = comparisons({record_on("A", "small"), record_on("A", "large"),
                                  record_on("B", "large"), record_on("B", "huge")});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_THAT(found[0].sides, ElementsAre(1, 2));
  EXPECT_THAT(found[0].warnings, IsEmpty());
}

TEST(Comparisons, WarnWhereAGpuSharesNoSize) {
  const auto found =
      comparisons({record_on("A", "small"), record_on("B", "small"), record_on("C", "large")});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_TRUE(found[0].same_problem);
  EXPECT_THAT(found[1].warnings, ElementsAre(HasSubstr("large on C (sm_90)")));
}

TEST(Comparisons, OnOneGpuAreOnlyForTwoRecordsAlone) {
  EXPECT_EQ(comparisons({record_on("A", "1"), record_on("A", "2")}).size(), 1U);
  EXPECT_THAT(comparisons({record_on("A", "1"), record_on("A", "2"), record_on("A", "3")}),
              IsEmpty());
  Record other = record_on("B", "1");
  other.report.kernel = "nbody";
  EXPECT_THAT(comparisons({record_on("A", "1"), other}), IsEmpty());
}

}  // namespace
}  // namespace hone::test
