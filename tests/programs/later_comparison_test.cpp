#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "tuning/auto/account.hpp"

namespace hone::test {
namespace {

/// A winner that took 500 us against the baseline's 1000 in its first comparison.
class LaterComparison : public ::testing::Test {
 protected:
  LaterComparison() { run(40, 1000, 500); }

  /// Gives how many of the launches ran the baseline before the winner was dropped, if it was.
  int run(int launches, const std::function<double(bool is_winner)>& time_us) {
    Account account(stored, allowance_);
    account.set_winner("code", "-flag");
    int by_baseline = 0;
    for (int i = 0; i < launches && account.usage().comparison != Comparison::not_faster; ++i) {
      const Sample sample = account.next_in_comparison(account.count_launch());
      account.add(sample, time_us(sample.is_winner));
      by_baseline += sample.is_winner ? 0 : 1;
    }
    account.add_to(stored);
    return by_baseline;
  }

  int run(int launches, double baseline_us, double winner_us) {
    return run(launches, [&](bool is_winner) { return is_winner ? winner_us : baseline_us; });
  }

  KernelUsage stored;

 private:
  Allowance allowance_{true};
};

TEST_F(LaterComparison, SteadyWinnerIsComparedOnlyNowAndThen) {
  EXPECT_EQ(run(9000, 1000, 500), 0);
  const int by_baseline = run(91000, 1000, 500);
  EXPECT_GT(by_baseline, 0);
  EXPECT_LT(by_baseline, 100);
  EXPECT_EQ(stored.speed_up, 2);
}

TEST_F(LaterComparison, WinnerThatLosesOnOtherDataIsSoonDropped) {
  const KernelUsage trained = stored;
  for (const double baseline_us : {100.0, 1000.0, 1e5}) {
    stored = trained;
    run(300, baseline_us, 1.5 * baseline_us);
    EXPECT_EQ(stored.comparison, Comparison::not_faster) << baseline_us;
  }
}

TEST_F(LaterComparison, WinnerIsDroppedEvenIfOnlyTheBaselinesTimeHasChanged) {
  run(11000, 400, 500);
  EXPECT_EQ(stored.comparison, Comparison::not_faster);
}

TEST_F(LaterComparison, ProgramOfOneLaunchDropsItToo) {
  for (int runs = 0; runs < 200; ++runs) {
    run(1, 1e5, 2e5);
  }
  EXPECT_EQ(stored.comparison, Comparison::not_faster);
}

TEST_F(LaterComparison, WinnerThatGainsLessStaysWithItsNewFigure) {
  run(300, 1000, 800);
  EXPECT_EQ(stored.speed_up, 1.25);
  run(300, 1000, 1000);
  EXPECT_EQ(stored.comparison, Comparison::faster);
  EXPECT_EQ(stored.speed_up, 1);
}

TEST_F(LaterComparison, WorkThatVariesNeitherEndsAWinnerNorTakesMuchOfItsGain) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> work(500, 1500);
  int by_baseline = 0;
  for (int runs = 0; runs < 100; ++runs) {
    by_baseline += run(1000, [&](bool is_winner) { return work(random) / (is_winner ? 1.5 : 1); });
  }
  EXPECT_NE(stored.comparison, Comparison::not_faster);
  EXPECT_LT(by_baseline, 5000);
}

TEST_F(LaterComparison, VerdictStandsIfAWinnerThatOverlapsGetsNoLeadIn) {
  stored.alone_us = 500;
  run(300, 1000, 800);
  EXPECT_EQ(stored.comparison, Comparison::open);
  run(1, 1000, 800);
  EXPECT_EQ(stored.comparison, Comparison::faster);
  EXPECT_EQ(stored.speed_up, 2);
}

}  // namespace
}  // namespace hone::test
