#include "launcher/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class StateOfAProgram : public ProgramTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!has_device()) {
      GTEST_SKIP() << "no GPU";
    }
    ProgramTest::SetUp();
  }
};

TEST_P(StateOfAProgram, IsThePlainProgramsUnderEveryVariant) {
  // With no -arch the driver compiles the program's PTX for this GPU.
  const std::vector<std::string> options{GetParam(), "--extended-lambda"};
  const std::string program =
      build(source_path("tests/programs/sources/state.cu"), options, Runtime::real);
  const Exit plain = run_program({program}, {{"HONE_MODE", "off"}});
  ASSERT_THAT(plain, prints("calls 820"));

  // A pin has a variant run at every launch, whether it is faster or not.
  const Exit pinned = run_program({program}, {{"HONE_FLAGS", "-rest=baseline -fold -dlcm=cg"}});
  EXPECT_EQ(pinned.out, plain.out);
  for (const std::string kernel : {"weigh", "count", "add_shift", "reverse", "each<"}) {
    EXPECT_THAT(pinned.err, HasSubstr("| " + kernel));
  }

  // Trials hold variants against the program's own module.
  const Exit tuned = run_program(
      {program},
      {{"HONE_MODE", "tune"}, {"HONE_LOG", "debug"}, {"HONE_FLAGS", "-rest=baseline -dlcm=auto"}});
  EXPECT_EQ(tuned.out, plain.out);
  EXPECT_THAT(tuned.err, HasSubstr("the trials of count"));
  EXPECT_THAT(tuned.err, HasSubstr("the trials of report_last"));
  EXPECT_THAT(tuned.err, Not(HasSubstr("\nwrong ")));
  EXPECT_THAT(tuned.err, Not(HasSubstr("the baseline failed")));
}

TEST_P(StateOfAProgram, FoldedConstantMayBeWrittenInAnyWay) {
  std::vector<std::string> command{
      build(source_path("tests/programs/sources/periods.cu"), {GetParam()}, Runtime::real)};
  for (const char* way : {"p", "k", "a", "d", "i", "w"}) {
    command.insert(command.end(), {"s7", way + std::to_string(command.size() + 7)});
  }
  const Exit plain = run_program(command, {{"HONE_MODE", "off"}});
  for (const char* flags : {"", " -overlap -coarsen=2 -zigzag"}) {
    const Exit pinned = run_program(
        command, {{"HONE_FLAGS", std::string("wrap_around: -rest=baseline -fold=period") + flags}});
    EXPECT_THAT(pinned.err, HasSubstr("while period=7"));
    EXPECT_THAT(pinned.err, HasSubstr(*flags != 0 ? "-coarsen=2" : "-fold=period"));
    EXPECT_EQ(pinned.out, plain.out);
  }
}

TEST_P(StateOfAProgram, FoldedConstantIsTriedOnlyWithTheValueThatTheGpuHas) {
  const std::string program =
      build(source_path("tests/programs/sources/periods.cu"), {GetParam()}, Runtime::real);
  const Variables search{
      {"HONE_FLAGS", "-rest=baseline -fold=auto"}, {"HONE_MODE", "retune"}, {"HONE_LOG", "debug"}};
  const auto refusal = HasSubstr("period has been changed");
  EXPECT_THAT(run_program({program, "s7"}, search).err,
              AllOf(HasSubstr(",period"), Not(refusal), Not(HasSubstr("\nwrong "))));
  EXPECT_THAT(run_program({program, "o7"}, search).err, refusal);
}

TEST_P(StateOfAProgram, FoldedConstantFollowsGraphsContextsAndResets) {
  const std::string program =
      build(source_path("tests/programs/sources/period_lifetimes.cu"), {GetParam()}, Runtime::real);
  const std::string periods = "7 7 9 5 11 7 5 7 ";
  ASSERT_EQ(run_program({program}, {{"HONE_MODE", "off"}}).out, periods);
  const Exit pinned = run_program({program}, {{"HONE_FLAGS", "-rest=baseline -fold=period"}});
  EXPECT_THAT(pinned.err, HasSubstr("while period=7"));
  EXPECT_EQ(pinned.out, periods);
  EXPECT_EQ(pinned.status, 0);
}

INSTANTIATE_TEST_SUITE_P(Builds, StateOfAProgram,
                         ::testing::Values("-arch=native", "--default-stream=per-thread",
                                           "-rdc=true"));

}  // namespace
}  // namespace hone::test
