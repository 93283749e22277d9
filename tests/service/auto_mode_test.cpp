#include "service/fixture.hpp"

namespace hone::test {
namespace {

class LibraryInModeAuto : public LaunchTest {
 protected:
  LibraryInModeAuto() { settings.mode = Mode::automatic; }
  ~LibraryInModeAuto() override { drop_service(); }

  const ScopedVariable rules{"STANDIN_RULES", "increment: block=512 -> time*0.5"};
};

TEST_F(LibraryInModeAuto, KernelThatRunsOftenGetsAWinnerAndEachLaunchCountsOnce) {
  const Buffer<float> data(ramp(n));
  float launches = 0;
  std::optional<Kernel> increment = kernel("increment");
  const auto launch_some = [&] {
    for (int i = 0; i < 50; ++i, ++launches) {
      increment.value().launch(threads(n), data, n);
    }
  };
  launch_some();
  EXPECT_TRUE(choices().empty());
  EXPECT_TRUE(service().cache_entries().empty());
  ASSERT_TRUE(eventually([&] { return launch_some(), !choices().empty(); }));
  EXPECT_EQ(only_choice().winner.block, Dim(512));

  increment.reset();
  restart();
  increment = kernel("increment");
  launch_some();
  EXPECT_EQ(only_choice().outcome, Outcome::cached);
  EXPECT_EQ(data.read(), ramp(n, 1 + launches));
  EXPECT_NEAR(service().stats().at(0).kernels.at(0).speedup.value_or(0), 2, 1e-3);
}

TEST_F(LibraryInModeAuto, TuneDoesNotWaitToBePaidFor) {
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), data, n);
  EXPECT_EQ(increment.tune(threads(n), data, n).winner.block, Dim(512));
  increment.launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 3));
}

}  // namespace
}  // namespace hone::test
