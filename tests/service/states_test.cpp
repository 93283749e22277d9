#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;

class States : public LaunchTest {
 protected:
  States() { settings.log = LogLevel::debug; }

  /// The states that the debug log says were entered.
  [[nodiscard]] std::vector<std::string> entered() const {
    std::vector<std::string> states;
    for (const std::string& message : messages(LogLevel::debug)) {
      if (message.find(" goes from ") != std::string::npos) {
        states.push_back(message.substr(message.rfind(' ') + 1));
      }
    }
    return states;
  }
};

TEST_F(States, TunedAndCachedKernelsSettleAtTheFirstLaunch) {
  for (int run = 0; run < 2; ++run) {
    restart();
    const Buffer<float> data(ramp(n));
    const Kernel increment = kernel("increment");
    increment.launch(threads(n), data, n);
    increment.launch(threads(n), data, n);
    EXPECT_THAT(entered(), ElementsAre("settled"));
  }
}

TEST_F(States, DelayedKernelIsProvisionalUntilItIsTuned) {
  settings.delay = 1;
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), data, n);
  EXPECT_THAT(entered(), ElementsAre("provisional"));
  increment.launch(threads(n), data, n);
  EXPECT_THAT(entered(), ElementsAre("provisional", "settled"));
}

TEST_F(States, BackgroundTuningEndsInASettledKernel) {
  settings.mode = Mode::background;
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), data, n);
  increment.tune(threads(n), data, n);  // waits for the background
  EXPECT_THAT(entered(), ElementsAre("provisional", "tuning", "provisional", "settled"));
}

TEST_F(States, SpecialisedKernelKeepsWatching) {
  settings.flags = search_only({});
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  kernel("scale", {.flags = "-fold=all"}).launch(threads(n), out, in, 2.0F, n);
  EXPECT_THAT(entered(), ElementsAre("watching"));
}

}  // namespace
}  // namespace hone::test
