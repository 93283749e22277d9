#include <gmock/gmock.h>

#include <thread>

#include "backend/worker.hpp"
#include "common/environment.hpp"
#include "interpose/registry.hpp"
#include "tuning/auto/claims.hpp"
#include "tuning/auto/comparison.hpp"
#include "tuning/auto/paced_measurer.hpp"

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

TEST(Accounts, SamplesSpeakForAllLaunchesAndRunsAtOnceAddUp) {
  Allowance allowance(true);
  KernelUsage stored;
  Account first(stored, allowance);
  Account second(stored, allowance);
  for (Account* account : {&first, &second}) {
    for (int i = 0; i < 1000; ++i) {
      if (const std::uint64_t number = account->count_launch(); i % 100 == 0) {
        account->add({number}, i == 500 ? 10'010 : 10);  // one has met a pause
      }
    }
    account->add_to(stored);
    account->add_to(stored);
  }
  EXPECT_EQ(stored.launches, 2000U);
  EXPECT_NEAR(stored.gpu_seconds, 2 * (0.01 + 0.01), 1e-9);
}

TEST(Accounts, ShortRunStartsAWorkerOnlyIfItIsKnownToOutlastIt) {
  // However long this process has run, its earnings are then gone.
  const auto short_run = [](Seconds more) {
    auto allowance = std::make_unique<Allowance>(true, time_running() + more);
    allowance->earn(-time_running());
    return allowance;
  };
  EXPECT_FALSE(short_run(Seconds(0.2))->covers_worker(Seconds(0.03)));
  EXPECT_TRUE(short_run(Seconds(60))->covers_worker(Seconds(0.03)));
  EXPECT_FALSE(short_run(Seconds(60))->covers_worker(Seconds(0.05)));
  EXPECT_FALSE(short_run(Seconds(60))->await(Seconds(0.05), {}));
}

TEST(Accounts, TrialsThatOverrunKeepNoKernelFromItsWinner) {
  Allowance allowance(true);
  allowance.spend(Seconds(1e6));
  EXPECT_TRUE(allowance.covers_bookkeeping());
  allowance.spend_on_bookkeeping(Seconds(0.02));
  EXPECT_FALSE(allowance.covers_bookkeeping());
  allowance.forgive(Seconds(1e6));
  EXPECT_TRUE(allowance.covers_bookkeeping());
}

TEST(Accounts, AllowanceGrowsByHalfOfWhatIsSaved) {
  Allowance allowance(true);
  allowance.spend(Seconds(1000));
  EXPECT_FALSE(allowance.covers(Seconds(1)));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(allowance.await(Seconds(1), stop.get_token()));
  allowance.earn(Seconds(1500));
  EXPECT_FALSE(allowance.covers(Seconds(1)));
  allowance.earn(Seconds(503));
  EXPECT_TRUE(allowance.covers(Seconds(1)));
}

TEST(Accounts, CostlierKernelOfTheLastRunGoesBeforeOneThatIsLaunchedFirst) {
  Claims claims({{"costly", {.claim_seconds = 8}}, {"done", {.gpu_seconds = 99}}});
  EXPECT_FALSE(claims.make("cheap", 1));
  EXPECT_TRUE(claims.make("costly", 8));
  claims.withdraw("costly");
  EXPECT_TRUE(claims.make("cheap", 1));
}

TEST(Accounts, ClaimThatIsNotMadeAgainFades) {
  Allowance allowance(true);
  KernelUsage stored{.claim_seconds = 8};
  for (int run = 0; run < 4; ++run) {
    Account(stored, allowance).add_to(stored);
  }
  EXPECT_TRUE(Claims({{"costly", stored}}).make("cheap", 1));
}

class CountedTrials final : public Measurer {
 public:
  CountedTrials(int& count, int& starts, Status status, Reference reference)
      : count_(count), starts_(starts), status_(status), reference_(std::move(reference)) {}

  Reference prepare(const Candidate& /*baseline*/) override {
    ++starts_;
    return reference_;
  }
  Measurement check(const Candidate& candidate, double /*enough_us*/) override {
    return time(candidate);
  }
  Measurement time(const Candidate& /*candidate*/) override {
    return {status_, {static_cast<double>(++count_)}};
  }

 private:
  int& count_;
  int& starts_;
  Status status_;
  Reference reference_;
};

class Pacing : public ::testing::Test {
 protected:
  std::unique_ptr<PacedMeasurer> next_run(Status status = Status::ok,
                                          const Reference& reference = {.times_us = {100}}) {
    auto paced = std::make_unique<PacedMeasurer>(
        PacedMeasurer::Setup{std::make_unique<CountedTrials>(trials, starts, status, reference),
                             costs,
                             10 * costs.check,
                             budget,
                             account,
                             *allowance,
                             cache,
                             std::string(32, 'a'),
                             {}});
    (void)paced->prepare({std::make_shared<Build>(Build{.code = "baseline"})});
    return paced;
  }

  /// However long this process has run, its earnings are then gone.
  void make_runs_short(Seconds left = Seconds(600)) {
    short_run.emplace(true, time_running() + left);
    short_run->earn(-2 * time_running());
    allowance = &*short_run;
  }

  TempDir dir;
  Log log{{.log = LogLevel::off}};
  Cache cache{{dir.path()}, log};
  Allowance unlimited{false};
  const Allowance* allowance = &unlimited;
  Account account{{}, unlimited};
  TrialCosts costs{100, 0, 132};
  Seconds budget{1e6};
  Candidate variant{std::make_shared<Build>(Build{.code = "variant"})};
  int trials = 0;
  int starts = 0;
  std::optional<Allowance> short_run;
};

TEST_F(Pacing, LaterRunGetsEarlierTrialsForNothingButTheyCountTowardsTheSearch) {
  const auto first = next_run();
  (void)first->check(variant, 0);
  (void)first->time(variant);
  const auto second = next_run();
  EXPECT_THAT(second->check(variant, 0).times_us, ::testing::ElementsAre(1));
  EXPECT_NEAR(second->seconds(), 1e5, 1);
  EXPECT_THAT(second->time(variant).times_us, ::testing::ElementsAre(2));
  EXPECT_EQ(trials, 2);
  EXPECT_THAT(second->time(variant).times_us, ::testing::ElementsAre(3));
}

TEST_F(Pacing, SearchThatRunsOutOfTimeHasGotOnlyAsFarAsItsTrials) {
  const auto reach_of_one_check = [&] {
    const auto paced = next_run();
    (void)paced->check(variant, 0);
    return paced->reach();
  };
  EXPECT_EQ(reach_of_one_check(), 10 * costs.check);
  budget = Seconds(1e-9);
  EXPECT_EQ(reach_of_one_check(), costs.check);
}

TEST_F(Pacing, WorkerThatLooksStarvedCostsAsMuchAsAHang) {
  struct Starving final : Measurer {
    Reference prepare(const Candidate& baseline) override {
      return {.times_us = time(baseline).times_us};
    }
    Measurement check(const Candidate& candidate, double /*enough_us*/) override {
      return time(candidate);
    }
    Measurement time(const Candidate& /*candidate*/) override {
      std::this_thread::sleep_for(Seconds(0.05));
      throw Starved();
    }
  };
  PacedMeasurer paced({std::make_unique<Starving>(),
                       costs,
                       costs.check,
                       budget,
                       account,
                       unlimited,
                       cache,
                       {},
                       {}});
  EXPECT_THROW((void)paced.check(variant, 0), Starved);
  EXPECT_GE(unlimited.spent(), Seconds(0.05));
  EXPECT_THROW((void)paced.prepare(variant), Starved);
  EXPECT_GE(unlimited.spent(), Seconds(0.1));
}

TEST_F(Pacing, SearchThatSpansShortRunsDoesNotGrowWithThem) {
  EXPECT_EQ(length_of_search(Seconds(5), costs, 0, false), costs.least_search());
  EXPECT_EQ(length_of_search(Seconds(5), costs, 250, false), Seconds(1));
  EXPECT_EQ(length_of_search(Seconds(5), costs, 0, true), Seconds(5));
}

TEST_F(Pacing, ShortRunHasNoRaces) {
  make_runs_short();
  const auto paced = next_run();
  (void)paced->check(variant, 0);
  EXPECT_THAT(paced->time(variant).times_us, ::testing::ElementsAre(1));
  EXPECT_EQ(trials, 1);
}

TEST_F(Pacing, ShortRunStartsAWorkerOnlyForATrialThatItHasTimeFor) {
  (void)next_run()->check(variant, 0);
  const Candidate other{std::make_shared<Build>(Build{.code = "other"})};
  make_runs_short(Seconds(0.3));
  const auto late = next_run();
  (void)late->check(variant, 0);
  EXPECT_THROW((void)late->check(other, 0), Declined);
  EXPECT_EQ(starts, 1);

  make_runs_short();
  const auto early = next_run();
  EXPECT_EQ(starts, 1);
  (void)early->check(other, 0);
  (void)early->confirm(variant);
  EXPECT_EQ(starts, 2);
  EXPECT_EQ(trials, 3);
}

TEST_F(Pacing, NoWinnerIsConfirmedOnDataThatShowsLessThanTheSearchWasTold) {
  (void)next_run()->check(variant, 0);
  make_runs_short();
  const Reference dull{.times_us = {100}, .hides_fusion = "all are integers"};
  EXPECT_THROW((void)next_run(Status::ok, dull)->confirm(variant), Declined);
  EXPECT_EQ(next_run(Status::ok, dull)->confirm(variant).status, Status::ok);
  EXPECT_THAT(next_run()->check(variant, 0).times_us, ::testing::ElementsAre(1));
}

TEST_F(Pacing, ShortRunsDropTheirTrialsOnlyForAProblemThatComesTwiceRunning) {
  (void)next_run()->check(variant, 0);
  make_runs_short();
  const auto meet_other_problem = [&] {
    EXPECT_THROW((void)next_run(Status::ok, {.times_us = {200}})->confirm(variant), Declined);
  };
  meet_other_problem();
  (void)next_run()->confirm(variant);
  meet_other_problem();
  EXPECT_THAT(next_run()->check(variant, 0).times_us, ::testing::ElementsAre(1));
  meet_other_problem();
  EXPECT_THAT(next_run(Status::ok, {.times_us = {200}})->check(variant, 0).times_us,
              ::testing::ElementsAre(3));
}

TEST_F(Pacing, OneRunThatCannotAffordTrialsDoesNotPutTheSearchOffForMany) {
  const auto run_that_has_spent = [&](Seconds spent) -> std::optional<Declined::Until> {
    make_runs_short();
    short_run->spend(spent);
    try {
      (void)next_run();
      return std::nullopt;
    } catch (const Declined& why) {
      return why.until();
    }
  };
  constexpr Seconds much{0.02};
  EXPECT_EQ(run_that_has_spent(much), Declined::Until::affordable);
  EXPECT_EQ(run_that_has_spent({}), std::nullopt);
  EXPECT_EQ(run_that_has_spent(much), Declined::Until::affordable);
  EXPECT_EQ(run_that_has_spent({}), std::nullopt);
  EXPECT_EQ(starts, 1);
  EXPECT_EQ(run_that_has_spent(much), Declined::Until::affordable);
  EXPECT_EQ(run_that_has_spent(much), Declined::Until::later);
}

TEST_F(Pacing, LaunchThatShowsNothingLeavesTheStoredTrials) {
  (void)next_run()->check(variant, 0);
  EXPECT_THROW(next_run(Status::ok, {.inconclusive = "it writes nothing", .times_us = {3}}),
               Declined);
  (void)next_run()->check(variant, 0);
  EXPECT_EQ(trials, 1);
}

TEST_F(Pacing, TrialsOnDullDataAreNotReplayedOnRichData) {
  const Reference dull{.times_us = {100}, .uniform = "all are equal"};
  (void)next_run(Status::ok, dull)->check(variant, 0);
  (void)next_run(Status::ok, dull)->check(variant, 0);
  EXPECT_EQ(trials, 1);
  (void)next_run()->check(variant, 0);
  EXPECT_EQ(trials, 2);
}

TEST_F(Pacing, WinnerMustPassOnThisRunsData) {
  (void)next_run()->check(variant, 0);
  const auto second = next_run(Status::wrong);
  EXPECT_EQ(second->check(variant, 0).status, Status::ok);
  EXPECT_EQ(second->confirm(variant).status, Status::wrong);
  EXPECT_EQ(next_run()->check(variant, 0).status, Status::wrong);
}

TEST_F(Pacing, TrialsOfAnotherProblemAreNotReplayed) {
  (void)next_run()->check(variant, 0);
  (void)next_run(Status::ok, {.times_us = {200}})->check(variant, 0);
  EXPECT_EQ(trials, 2);
}

TEST(KernelRegistry, FindsEachOfManyKernelsUntilItsUnitGoes) {
  Registry registry;
  const HoneUnit first{};
  const HoneUnit second{};
  const std::vector<char> functions(5000);
  for (const char& function : functions) {
    registry.add_kernel(&first, &function, "k", nullptr);
  }
  registry.add_handle(&second, &functions[7]);
  EXPECT_TRUE(std::ranges::all_of(functions, [&](const char& function) {
    return registry.find(&function)->host_function == &function;
  }));
  EXPECT_EQ(registry.find(&second), registry.find(&functions[7]));
  EXPECT_EQ(registry.find(&first), nullptr);

  registry.add_kernel(&second, &functions[1], "k", nullptr);
  EXPECT_NE(registry.find(&functions[1])->twin, nullptr);
  registry.remove_unit(&second);
  EXPECT_EQ(registry.find(&functions[1])->twin, nullptr);
  registry.remove_unit(&first);
  EXPECT_EQ(registry.find(&second), nullptr);
  registry.add_kernel(&first, &functions[2], "other", nullptr);
  EXPECT_EQ(registry.find(&functions[2])->twin, nullptr);
}

}  // namespace
}  // namespace hone::test
