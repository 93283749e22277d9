#include "service/fixture.hpp"

// How the search treats the axes that rewrite PTX, with times that the stand-in makes up.
namespace hone::test {
namespace {

class RewritingSearch : public LaunchTest {
 protected:
  Report tuned(const std::string& axis, const std::string& rules) {
    const ScopedVariable made_up("STANDIN_RULES", rules);
    settings.flags = search_only({axis});
    const Buffer<float> data(ramp(n));
    kernel("increment").launch(grid(50, 20), data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
    return only_choice();
  }
};

TEST_F(RewritingSearch, FindsAnotherBlockForALaunchThatFixesIt) {
  const Report report = tuned("remap", "increment: block=128 -> time*0.5");
  EXPECT_THAT(report.winner.flags, HasSubstr("-remap=128"));
  EXPECT_EQ(report.general.block, Dim(20));
}

TEST_F(RewritingSearch, ShortVariantsOfALongKernelAreTimedWithWarmCaches) {
  const ScopedVariable made_up("STANDIN_RULES",
                               "scale: -> time=1000; scale: block>=64 -> time=60;"
                               "scale: block=64 -> time=45; scale: !again -> time*2");
  settings.flags = search_only({"remap"});
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Report report = kernel("scale").tune(grid(50, 20), out, in, 2, n);
  EXPECT_EQ(report.winner.block, Dim(64));
  EXPECT_NEAR(report.winner.time_us.value(), 45, 0.1);
  EXPECT_NEAR(trial_with(report, "-remap=512").time_us.value(), 60, 0.1);
}

TEST_F(RewritingSearch, RegroupedVariantThatAgreesAtFirstByLuckDoesNotWin) {
  const Report report =
      tuned("remap", "increment: block=128 -> time*0.5; increment: block=128 run=4 -> error=1e-3");
  EXPECT_EQ(trial_with(report, "-remap=128").status, Status::wrong);
  EXPECT_EQ(report.winner.block, Dim(20));
}

TEST_F(RewritingSearch, ArgumentsAreFoldedWithoutTheMembersToo) {
  struct {
    float gain = 2;
    int offset = 1;
  } map;
  settings.flags = search_only({"fold"});
  const Buffer<float> data(ramp(n));
  const Report report = kernel("affine").tune(threads(n), data, data, n, map);
  EXPECT_NO_THROW((void)trial_with(report, "-fold=n"));
  EXPECT_NO_THROW((void)trial_with(report, "-fold=n,map+0,map+4"));
}

TEST_F(RewritingSearch, PinnedPassDoesNotCountAgainstTheUsersParameters) {
  const ScopedVariable made_up("STANDIN_RULES", "increment: grid<=25 -> time*0.5");
  const auto shape = [](const ParameterValues& values) {
    return grid(n / values["TILE"], values["TILE"]);
  };
  const Buffer<float> data(ramp(n));
  const Report report =
      kernel("increment", {.flags = "-rest=baseline -overlap -coarsen=2 -DTILE=auto",
                           .parameters = {{"TILE", {10, 20}}}})
          .tune(shape, data, n);
  EXPECT_THAT(report.winner.flags, testing::AllOf(HasSubstr("-DTILE=20"), HasSubstr("-coarsen=2")));
}

TEST_F(RewritingSearch, PinnedAssumptionThatChangesNoCodeDoesNotCostTheOthers) {
  settings.flags = "-rest=baseline -block=auto -fold=a -restrict=all -overlap";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Report report = kernel("scale").tune(threads(n), out, in, 2, n);
  EXPECT_THAT(report.winner.flags,
              testing::AllOf(HasSubstr("-fold=a"), HasSubstr("-overlap=true")));
}

TEST_F(RewritingSearch, OverlapIsAskedOfTheDriverInTrialsAndLaunches) {
  EXPECT_THAT(tuned("overlap", "increment: overlap -> time*0.5").winner.flags,
              HasSubstr("-overlap=true"));
  EXPECT_THAT(only_choice().general.flags, HasSubstr("-overlap=false")) << "which graphs get";
  const Kernel increment = kernel("increment");
  const Buffer<float> data(ramp(n));
  const ScopedVariable refusing("STANDIN_RULES", "increment: overlap -> refuse");
  increment.launch(grid(50, 20), data, n);
  EXPECT_THROW(increment.launch(grid(50, 20), data, n), DriverError);
}

class ZigzagSearch : public LaunchTest {
 protected:
  static constexpr int many = 10'000;  ///< more threads than the stand-in holds at once

  Report tuned(const std::string& rules, int count = many) {
    const ScopedVariable made_up("STANDIN_RULES", rules);
    settings.flags = search_only({"zigzag"});
    const Buffer<float> in(ramp(count));
    const Buffer<float> out(count);
    return kernel("scale").tune(grid(count / 20, 20), out, in, 2, count);
  }
};

TEST_F(ZigzagSearch, WinsWhereALaunchGainsFromTheOneBefore) {
  const Report report = tuned("scale: turned -> time=80");
  EXPECT_THAT(report.winner.flags, HasSubstr("-zigzag=true"));
  EXPECT_NEAR(report.winner.time_us.value(), 80, 0.1);
}

TEST_F(ZigzagSearch, TimeIsTheMeanOfBothDirections) {
  const Report report = tuned("scale: forwards -> time=60; scale: backwards -> time=96");
  EXPECT_NEAR(report.winner.time_us.value(), 78, 0.1);
}

TEST_F(ZigzagSearch, DoesNotWinIfOneDirectionIsSlowerThanTheBaseline) {
  const Report report = tuned("scale: forwards -> time=60; scale: backwards -> time=120");
  EXPECT_NEAR(trial_with(report, "-zigzag=true").time_us.value(), 120, 0.1);
  EXPECT_THAT(report.winner.flags, HasSubstr("-zigzag=false"));
}

TEST_F(ZigzagSearch, KernelThatIsWrongBackwardsKeepsItsOrder) {
  const Report report = tuned("scale: turned -> time=80; scale: backwards -> error=1e-3");
  EXPECT_EQ(trial_with(report, "-zigzag=true").status, Status::wrong);
}

TEST_F(ZigzagSearch, VariantThatIsWrongOnlyForwardsDoesNotWinEither) {
  const Report report = tuned("scale: turned -> time=80; scale: forwards -> error=1e-3");
  EXPECT_EQ(trial_with(report, "-zigzag=true").status, Status::wrong);
}

TEST_F(ZigzagSearch, IsNotTriedWhereAllBlocksRunAtOnce) {
  EXPECT_EQ(tuned("scale: turned -> time=80", 1000).trials.size(), 1U);
}

TEST_F(ZigzagSearch, DifferentKernelsTakeTurnsWithOneAnother) {
  settings.flags = "-rest=baseline -zigzag";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Kernel scale = kernel("scale");
  const Kernel increment = kernel("increment");
  scale.launch(grid(50, 20), out, in, 2, n);
  increment.launch(grid(50, 20), out, n);
  const ScopedVariable refusing("STANDIN_RULES", "*: !turned -> refuse");
  for (int step = 0; step < 3; ++step) {
    EXPECT_NO_THROW(scale.launch(grid(50, 20), out, in, 2, n));
    EXPECT_NO_THROW(increment.launch(grid(50, 20), out, n));
  }
}

}  // namespace
}  // namespace hone::test
