#include <gtest/gtest.h>

#include <array>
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
  int run(int launches, const std::function<double(const Sample&)>& time_us) {
    Account account(stored, allowance_);
    account.set_winner("code", "-flag");
    int by_baseline = 0;
    for (int i = 0; i < launches && account.usage().comparison != Comparison::not_faster; ++i) {
      const Sample sample = account.next_in_comparison(account.count_launch());
      account.add(sample, time_us(sample));
      by_baseline += sample.is_winner ? 0 : 1;
    }
    account.add_to(stored);
    return by_baseline;
  }

  int run(int launches, double baseline_us, double winner_us) {
    return run(launches,
               [&](const Sample& one) { return one.is_winner ? winner_us : baseline_us; });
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

TEST_F(LaterComparison, HoursOfWorkThatVariesNeitherEndASmallWinnerNorTakeMuchOfItsGain) {
  // With a series for each side, the pairs do not depend on the lot that orders them.
  std::array series{std::mt19937(1), std::mt19937(2)};  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> work(5000, 15000);
  const auto time_us = [&](const Sample& sample) {
    const double us = sample.round != 0 ? work(series.at(sample.is_winner ? 1 : 0)) : 10000;
    return us / (sample.is_winner ? 1.1 : 1);
  };
  const int by_baseline = run(1'000'000, time_us);
  EXPECT_NE(stored.comparison, Comparison::not_faster);
  EXPECT_LT(by_baseline, 100'000);
  EXPECT_GE(stored.speed_up, 1);
}

TEST_F(LaterComparison, WinnerThatOverlapsAndGetsNoLeadInIsTimedAlone) {
  for (const double winner_us : {800.0, 1300.0}) {
    stored.alone_us = 500;
    run(300, 1000, winner_us);
    EXPECT_EQ(stored.comparison, Comparison::open);
    run(100, 1000, winner_us);
    EXPECT_EQ(stored.speed_up, winner_us < 1000 ? std::optional(1.25) : std::nullopt);
  }
  EXPECT_EQ(stored.comparison, Comparison::not_faster);
}

}  // namespace
}  // namespace hone::test
