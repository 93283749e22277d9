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

TEST_F(RewritingSearch, RegroupedVariantThatAgreesAtFirstByLuckDoesNotWin) {
  const Report report =
      tuned("remap", "increment: block=128 -> time*0.5; increment: block=128 run=4 -> error=1e-3");
  EXPECT_EQ(trial_with(report, "-remap=128").status, Status::wrong);
  EXPECT_EQ(report.winner.block, Dim(20));
}

TEST_F(RewritingSearch, OverlapIsAskedOfTheDriverInTrialsAndLaunches) {
  EXPECT_THAT(tuned("overlap", "increment: overlap -> time*0.5").winner.flags,
              HasSubstr("-overlap=true"));
  const Kernel increment = kernel("increment");
  const Buffer<float> data(ramp(n));
  const ScopedVariable refusing("STANDIN_RULES", "increment: overlap -> refuse");
  EXPECT_THROW(increment.launch(grid(50, 20), data, n), DriverError);
}

}  // namespace
}  // namespace hone::test
