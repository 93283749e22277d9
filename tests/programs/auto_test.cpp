#include <sys/resource.h>

#include <csignal>

#include "programs/steps.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class ModeAuto : public StepsTest {
 protected:
  /// The stand-in's launches take 100 us of its own clock, so these use a second of GPU time.
  Exit busy_run(const std::string& scene = "plain", Variables variables = {},
                const std::string& launches = "10000") {
    variables.emplace("STANDIN_CLOCK_STEP", "");
    return steps(
        {scene, launches, std::to_string(milliseconds_ += 100), std::to_string(1024 << 20)},
        variables);
  }

 private:
  /// Each run is longer, so that a slow machine's compiles fit into one in the end.
  int milliseconds_ = 900;
};

TEST_F(ModeAuto, ShortRunIsMeasuredAndStartsNothing) {
  const Exit exit = steps({"plain", "100"}, {{"HONE_LOG", "debug"}});
  EXPECT_EQ(exit.out, plain_output);
  EXPECT_EQ(exit.err.find("preparing"), std::string::npos);
  EXPECT_THAT(exit.err, HasSubstr("hone: 0 of 1 kernel tuned"));
  EXPECT_EQ(stats()["launches"], 100);
  EXPECT_NEAR(stats()["gpu_seconds"].get<double>(), 0.01, 1e-4);
  EXPECT_THAT(stats()["reason"].get<std::string>(), HasSubstr("not yet run for long enough"));
}

TEST_F(ModeAuto, RunThatIsKilledAfterAFewSecondsStillCounts) {
  EXPECT_EQ(steps({"killed", "1000", "3000"}, {{"STANDIN_CLOCK_STEP", ""}}).status, -SIGKILL);
  EXPECT_GE(stats()["launches"], 1);
}

TEST_F(ModeAuto, WorkersHaveTheLowestPriorityAndTheProgramsThreadsKeepTheirs) {
  const std::filesystem::path seen = dir.path() / "priorities";
  const std::string worker = dir.write_script(
      "worker", cat("unset LD_PRELOAD; sleep 0.2\n"
                    "{ nice; cut -d' ' -f19 /proc/$PPID/task/*/stat | sort -u; } >'",
                    seen.native(), ".new'; mv '", seen.native(), ".new' '", seen.native(), "'"));
  for (int runs = 0; runs < 50 && !exists(seen); ++runs) {
    busy_run("plain", {{"HONE_MODE", "background"}, {"HONE_WORKER", worker}});
  }
  EXPECT_EQ(read_text(seen), cat("19\n", getpriority(PRIO_PROCESS, 0), '\n'));
}

TEST_F(ModeAuto, HostTooSlowToLookForAWinnerRunsThePlainKernelAndKeepsTheWinner) {
  tune();
  const Exit slow = steps({"reset", "10"}, {{"STANDIN_CLOCK_STEP", "60000"}});
  EXPECT_EQ(slow.out, plain_output + plain_output);
  EXPECT_EQ(launched.size(), 20U);
  EXPECT_EQ(by_variants(), 0U);
  steps({"reset", "10"});
  EXPECT_EQ(by_variants(), 20U);
}

TEST_F(ModeAuto, OneRunIsNotTakenToShowHowLongTheNextWillLast) {
  busy_run();
  const auto prepares = [&] {
    return busy_run("plain", {{"HONE_LOG", "debug"}}, "200").err.find("preparing") !=
           std::string::npos;
  };
  EXPECT_FALSE(prepares());
  EXPECT_TRUE(prepares() || prepares() || prepares());
}

TEST_F(ModeAuto, ShortRunsAddUpToAWinner) {
  for (int runs = 0; runs < 50 && by_variants() < 9000; ++runs) {
    ASSERT_EQ(busy_run().out, plain_output);
    ASSERT_EQ(launched.size(), 10000U);
  }
  EXPECT_GE(by_variants(), 9000U);
  EXPECT_GT(stats()["saved_seconds"].get<double>(), 0.4);
}

TEST_F(ModeAuto, ProgramThatQueuesAllItsLaunchesAtOnceIsTunedToo) {
  for (int runs = 0; runs < 50 && by_variants() == 0; ++runs) {
    const Exit exit = busy_run("burst", {{"HONE_LOG", "debug"}}, "3000");
    ASSERT_EQ(exit.out, plain_output);
    EXPECT_THAT(exit.err, testing::Not(testing::HasSubstr("the snapshot -")));
  }
  EXPECT_GT(by_variants(), 0U);
}

TEST_F(ModeAuto, SearchThatRunsOutOfTimeIsOnlyPutOff) {
  const std::string slow_worker = dir.write_script("worker", "sleep 3");
  const std::string out_of_budget = "the budget ended before";
  const std::map<std::string, Variables> ways{
      {"the compiler takes too long", {{"HONE_WORKER", slow_worker}}}, {out_of_budget, {}}};
  // On busy cores the baseline's compile would be what runs out of time, so it is in the cache.
  steps({"plain", "1"}, {{"HONE_MODE", "tune"},
                         {"HONE_FLAGS", "-rest=baseline -carveout=auto"},
                         {"HONE_CACHE_DIR", dir.path() / out_of_budget}});
  for (auto [reason, variables] : ways) {
    // Mode background has the same jobs, but no allowance for a slow host to use up first.
    variables.insert({{"HONE_MODE", "background"},
                      {"HONE_BUDGET", "1ms"},
                      {"HONE_LOG", "debug"},
                      {"HONE_CACHE_DIR", dir.path() / reason}});
    std::string log;
    for (int runs = 0; runs < 50 && log.find(reason) == std::string::npos; ++runs) {
      log = busy_run("plain", variables).err;
    }
    EXPECT_THAT(log, HasSubstr(reason));
    EXPECT_THAT(log, Not(HasSubstr("to settled")));
  }
}

TEST_F(ModeAuto, AllocationThatNeedsTheTrialsMemoryGetsIt) {
  // There is no room for both the snapshot and the last allocation, and the trials never end.
  rules = "divide: worker -> sleep=3";
  const Variables tight{{"STANDIN_FREE_MEMORY", std::to_string((1024 + 3 * 2) << 20)},
                        {"HONE_LOG", "debug"},
                        {"HONE_MODE", "background"}};
  for (int runs = 0; runs < 50; ++runs) {
    const Exit exit = busy_run("greedy", tight);
    ASSERT_THAT(exit, prints("allocation 0"));
    if (exit.err.find("to searching") != std::string::npos) {
      return;
    }
  }
  FAIL() << "no search was under way at the allocation";
}

}  // namespace
}  // namespace hone::test
