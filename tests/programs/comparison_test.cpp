#include "tuning/auto/comparison.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <utility>

#include "tuning/auto/account.hpp"

namespace hone::test {
namespace {

/// Runs launches until the comparison ends. `time_us` gives each one's time.
KernelUsage compare(const std::function<double(const Sample&, const KernelUsage&)>& time_us,
                    bool overlaps = false, double speed_up_in_trials = INFINITY) {
  Allowance allowance(true);
  Account account({}, allowance);
  account.set_winner("code", "-flag", overlaps, speed_up_in_trials);
  for (int i = 0; i < 1000 && account.is_comparing(); ++i) {
    const Sample sample = account.next_in_comparison(account.count_launch());
    account.add(sample, time_us(sample, account.usage()));
  }
  return account.usage();
}

/// Launch i takes `work(i)`, over `gain` by the winner.
Comparison compare_in_application(double gain, const std::function<double(int)>& work) {
  const auto time_us = [&](const Sample& sample, const KernelUsage&) {
    return work(static_cast<int>(sample.number)) / (sample.is_winner ? gain : 1);
  };
  return compare(time_us).comparison;
}

TEST(InApplication, WinnerStaysOnlyIfItIsFaster) {
  const auto steady = [](int) { return 100.0; };
  EXPECT_EQ(compare_in_application(1.03, steady), Comparison::faster);
  EXPECT_EQ(compare_in_application(1.0, steady), Comparison::not_faster);
  EXPECT_EQ(compare_in_application(0.9, steady), Comparison::not_faster);
}

TEST(InApplication, WorkThatShrinksFromLaunchToLaunchHidesNoGainAndMakesNone) {
  const auto shrinking = [](int i) { return 2000.0 - i; };
  EXPECT_EQ(compare_in_application(1.05, shrinking), Comparison::faster);
  EXPECT_EQ(compare_in_application(1.0, shrinking), Comparison::not_faster);
}

/// The baseline takes 100 us, and each launch after one of the winner's 10 us more.
KernelUsage compare_with_cache_left_cold(double winner_us, bool overlaps = false) {
  bool is_cold = false;
  const auto time_us = [&](const Sample& sample, const KernelUsage&) {
    const bool was_cold = std::exchange(is_cold, sample.is_winner);
    return (sample.is_winner ? winner_us : 100) + (was_cold ? 10 : 0);
  };
  return compare(time_us, overlaps);
}

TEST(InApplication, WinnerIsNotCreditedWithWhatTheBaselineLeftInTheCache) {
  EXPECT_EQ(compare_with_cache_left_cold(93).comparison, Comparison::not_faster);
  EXPECT_EQ(compare_with_cache_left_cold(70).speed_up, 1.25);
}

TEST(InApplication, WinnerIsTimedAgainOnlyIfAnOverlapCouldMakeUpItsLoss) {
  EXPECT_EQ(compare_with_cache_left_cold(91, true).alone_us, 100);
  EXPECT_EQ(compare_with_cache_left_cold(93, true).comparison, Comparison::not_faster);
}

/// The winner fits the launches from `first` on. Gives the verdict of 200 runs at most.
Comparison compare_over_runs(int first, int launches,
                             const std::function<double(int, bool)>& time) {
  Allowance allowance(true);
  KernelUsage stored;
  for (int run = 0; run < 200 && stored.comparison == Comparison::open; ++run) {
    Account account(stored, allowance);
    account.set_winner("code", "-flag");
    for (int i = 0; i < launches; ++i) {
      const std::uint64_t number = account.count_launch();
      const Sample sample = i < first ? Sample{number} : account.next_in_comparison(number);
      account.add(sample, time(i, sample.is_winner));
    }
    account.add_to(stored);
  }
  return stored.comparison;
}

TEST(InApplication, WinnerThatFitsOnlyALateLaunchOfEachRunIsJudged) {
  const auto time = [](int, bool is_winner) { return is_winner ? 125 : 100; };
  EXPECT_EQ(compare_over_runs(2, 3, time), Comparison::not_faster);
}

TEST(InApplication, FirstLaunchOfEachRunThatIsUnlikeTheOthersDecidesNothing) {
  const auto light = [](int i, bool is_winner) {
    return (is_winner ? 110 : 100) - (i == 0 ? 30 : 0);
  };
  const auto cold = [](int i, bool is_winner) {
    return (is_winner ? 90 : 100) + (i == 0 ? 30 : 0);
  };
  for (int i = 0; i < 40; ++i) {
    EXPECT_EQ(compare_over_runs(0, 2 + i % 4, light), Comparison::not_faster);
    EXPECT_EQ(compare_over_runs(0, 2 + i % 4, cold), Comparison::faster);
  }
}

TEST(InApplication, NextTurnIsAwaitedOverAFewMisses) {
  Allowance allowance(true);
  Account account({}, allowance);
  account.set_winner("code", "-flag");
  EXPECT_FALSE(account.awaits_turn(0));
  (void)account.next_in_comparison(0);
  EXPECT_TRUE(account.awaits_turn(3));
  EXPECT_FALSE(account.awaits_turn(30));
}

TEST(InApplication, ProgramOfOneLaunchDropsAWinnerThatCouldGainOnlyByOverlapping) {
  Allowance allowance(true);
  KernelUsage stored;
  for (int run = 0; run < 20; ++run) {
    Account account(stored, allowance);
    account.set_winner("code", "-overlap", true);
    const Sample sample = account.next_in_comparison(account.count_launch());
    account.add(sample, sample.is_winner ? 11 : 10);
    account.add_to(stored);
  }
  EXPECT_EQ(stored.comparison, Comparison::not_faster);
}

TEST(InApplication, NoiseInTheLaunchBeforeIsNotTakenForTheGainOfAnOverlap) {
  EXPECT_EQ(seen_speed_up({.baseline_us = {1030}, .winner_us = {1000}, .alone_us = 10}), 1.25);
}

/// Of a winner that gained 1.5x in trials and takes 10 us, against a baseline with these times.
KernelUsage compare_against(const std::vector<double>& baseline_us) {
  const auto time_us = [&](const Sample& sample, const KernelUsage& usage) {
    return sample.is_winner ? 10 : baseline_us[usage.baseline_us.size() % baseline_us.size()];
  };
  return compare(time_us, false, 1.5);
}

TEST(InApplication, GainBeyondThatOfTheTrialsIsReportedOnlyIfEveryTimeShowsIt) {
  EXPECT_EQ(compare_against({400, 11, 300, 12}).speed_up, 1.5);
  EXPECT_EQ(credible_baseline_us(compare_against({400, 11, 300, 12})), 15);
  EXPECT_EQ(compare_against({30, 31, 32, 33}).speed_up, 3);
  EXPECT_EQ(compare_against({12}).speed_up, 1.2);
}

TEST(InApplication, ProgramOfOneLaunchMostlyRunsItsWinnerAndStillComesToAVerdict) {
  Allowance allowance(true);
  KernelUsage stored;
  int by_winner = 0;
  for (int run = 0; run < 12; ++run) {
    Account account(stored, allowance);
    account.set_winner("code", "-flag");
    const Sample sample = account.next_in_comparison(account.count_launch());
    account.add(sample, sample.is_winner ? 50 : 100);
    by_winner += sample.is_winner ? 1 : 0;
    EXPECT_TRUE(run != 1 || sample.is_winner);
    account.add_to(stored);
  }
  EXPECT_EQ(by_winner, 8);
  EXPECT_EQ(stored.speed_up, 2);
}

}  // namespace
}  // namespace hone::test
