#include <gmock/gmock.h>

#include <thread>

#include "backend/worker.hpp"
#include "common/environment.hpp"
#include "tuning/auto/paced_measurer.hpp"

namespace hone::test {
namespace {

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

}  // namespace
}  // namespace hone::test
