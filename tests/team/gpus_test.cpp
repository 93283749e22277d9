#include "common/new_process.hpp"
#include "service/raw_driver.hpp"
#include "team/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::Not;

/// Even devices are of one model.
class TeamOfGpus : public TeamTest {
 protected:
  static void enter(const Rank& rank, int device) {
    (void)rank.service->diagnose();  // starts the driver
    void* context = nullptr;
    call_driver("cuCtxCreate", &context, 0U, device);
  }

 private:
  ScopedVariable count_{"STANDIN_DEVICES", "7"};
  ScopedVariable visible_{"CUDA_VISIBLE_DEVICES", "0,1,2,3,4,5,6"};
};

TEST_F(TeamOfGpus, TrialsAreSharedAndCountAgainstEachRanksOwnBaseline) {
  // The ranks with fewer threads, whose grids are these, are twice as fast at everything.
  const ScopedVariable rules(
      "STANDIN_RULES",
      "scale: block=32 grid=19 -> time*0.5; scale: block=64 grid=10 -> time*0.5;"
      "scale: block=128 grid=5 -> time*0.5; scale: block=256 grid=3 -> time*0.5;"
      "scale: block>=512 -> time*3");
  expect_in_new_process([&] {
    set_flags(search_only({"ftz", "dlcm", "block"}));
    run([](Rank& rank) {
      enter(rank, 2 * rank.number);
      rank.scale(rank.number == 0 ? n : 600);
    });
    expect_alike();
    for (const Trial& trial : ranks[0].report.trials) {
      if (trial.status == Status::ok && trial.block.x <= 256) {
        EXPECT_NEAR(*trial.time_us, *ranks[0].report.baseline.time_us, 1) << trial.flags;
      }
    }
    // Each runs the baseline and checks the few that race; the rest is its share of the search.
    const int all = count_trials(ranks[0].report, Status::ok);
    for (const Rank& rank : ranks) {
      EXPECT_GT(rank.report.timed, 1);
      EXPECT_LT(rank.report.timed, all);
    }
  });
}

TEST_F(TeamOfGpus, EachModelHasItsOwnWinner) {
  expect_in_new_process([&] {
    run([](Rank& rank) {
      enter(rank, rank.number);
      rank.scale(n);
    });
    expect_alike({0, 2});
    expect_alike({1, 3});
    EXPECT_NE(ranks[0].report.device, ranks[1].report.device);
    EXPECT_EQ(ranks[1].report.outcome, Outcome::tuned);
  });
}

using ScriptedTeam = TeamTest;

TEST_F(ScriptedTeam, VariantThatFailsOnOneRankAloneWinsNowhere) {
  const ScopedVariable rules("STANDIN_RULES",
                             "scale: block=64 -> time*0.5; scale: block=128 -> time*0.6;"
                             "scale: block=512 -> time*0.7;"
                             "scale: worker block=64 grid=2 -> error=0.1;"
                             "scale: worker block=128 grid=3 -> trap");
  run([](Rank& rank) { rank.scale(rank.number == 2 ? 100 : rank.number == 3 ? 300 : n); });
  expect_alike();
  EXPECT_EQ(ranks[0].report.winner.block, Dim(512));
  EXPECT_EQ(trial_with(ranks[0].report, "-block=64").status, Status::wrong);
  EXPECT_THAT(trial_with(ranks[0].report, "-block=64").note, HasSubstr("(on rank 2)"));
  EXPECT_EQ(trial_with(ranks[0].report, "-block=128").status, Status::crashed);
}

TEST_F(ScriptedTeam, ConstraintOfARankThatRunsNoTrialsStillHoldsForAll) {
  const ScopedVariable rules("STANDIN_RULES", "increment: block=128 -> time*0.5");
  set_flags(search_only({}) + " -DWIDTH=auto");
  ranks[3].settings.max_memory = 1;
  run([](Rank& rank) {
    const Buffer<float> data(ramp(n));
    const auto fits = [&](const ParameterValues& p) { return rank.number != 3 || p["WIDTH"] < 99; };
    rank.report =
        rank.kernel("increment", {.parameters = {{"WIDTH", {64, 128}}}, .constraints = {fits}})
            .tune(
                *rank.team,
                [](const ParameterValues& p) { return grid(1024 / p["WIDTH"], p["WIDTH"]); }, data,
                n);
  });
  expect_alike();
  EXPECT_THAT(ranks[0].report.winner.flags, Not(HasSubstr("128")));
  EXPECT_THAT(ranks[0].report.reason, HasSubstr("not every rank can launch"));
  EXPECT_EQ(Service(ranks[0].settings).cache_entries().size(), 1U);
}

}  // namespace
}  // namespace hone::test
