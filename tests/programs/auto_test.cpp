#include "programs/steps.hpp"

namespace hone::test {
namespace {

using ::testing::HasSubstr;

class ModeAuto : public StepsTest {
 protected:
  /// The stand-in's launches take 100 us of its own clock, so these use a second of GPU time.
  Exit busy_run(const std::string& scene = "plain", const Variables& variables = {}) {
    return steps({scene, "10000", next_length(), std::to_string(1024 << 20)}, variables);
  }

  /// In milliseconds. Each is longer, so that a slow machine's compiles fit into one in the end.
  std::string next_length() { return std::to_string(length_ += 100); }

 private:
  int length_ = 900;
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
    ASSERT_EQ(steps({"burst", "3000", next_length()}).out, plain_output);
  }
  EXPECT_GT(by_variants(), 0U);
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
