#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

class InBackground : public ReliabilityTest {
 protected:
  InBackground() {
    settings.mode = Mode::background;
    settings.on_progress = [this](const Progress& /*progress*/) {
      has_begun = true;
      while (is_held) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    };
  }
  ~InBackground() override { drop_service(); }

  [[nodiscard]] int tunings() const {
    return static_cast<int>(std::ranges::count(choices(), Outcome::tuned, &Report::outcome));
  }
  [[nodiscard]] bool is_stored_soon() {
    return eventually([&] { return !service().cache_entries().empty(); });
  }

  /// While it is set, a tuning cannot end.
  std::atomic<bool> is_held = false;
  std::atomic<bool> has_begun = false;
};

TEST_F(InBackground, BaselineRunsUntilTheWinnerTakesOver) {
  const ScopedVariable rules("STANDIN_RULES", "increment: block=512 -> time*0.5");
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  float launches = 0;
  const auto launch = [&] {
    increment.launch(threads(n), data, n);
    ++launches;
  };
  is_held = true;
  launch();
  EXPECT_TRUE(eventually([&] { return has_begun.load(); }));
  for (int i = 0; i < 100; ++i) {
    launch();
  }
  EXPECT_THAT(only_choice().reason, HasSubstr("being tuned in the background"));
  is_held = false;
  EXPECT_TRUE(eventually([&] { return launch(), tunings() == 1; }));
  EXPECT_EQ(data.read(), ramp(n, 1 + launches));
  EXPECT_EQ(count_trials(choices().back(), Status::ok), 6);
  EXPECT_TRUE(!on_standin() || choices().back().winner.block == Dim(512));
}

TEST_F(InBackground, TrialsSeeTheDataOfTheirLaunchThoughItIsFreed) {
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), Buffer<float>(ramp(n)), n);
  ASSERT_TRUE(is_stored_soon());
  restart();
  kernel("increment").launch(threads(n), Buffer<float>(n), n);
  EXPECT_EQ(only_choice().outcome, Outcome::cached);
}

TEST_F(InBackground, ManualTakeoverLoadsNothingInALaunch) {
  settings.takeover = Takeover::manual;
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  is_held = true;
  increment.launch(threads(n), data, n);
  EXPECT_FALSE(increment.take_over());
  is_held = false;
  ASSERT_TRUE(is_stored_soon());
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  increment.launch(threads(n), data, n);
  EXPECT_EQ(tunings(), 0);
  EXPECT_TRUE(eventually([&] { return increment.take_over(); }));
  EXPECT_EQ(tunings(), 1);
}

TEST_F(InBackground, BusyStreamPutsOffTheSearchForPointersAndTheTakeover) {
  if (!on_standin()) {
    GTEST_SKIP() << "RealHost has a stream that is really busy";
  }
  settings.delay = 1;
  const std::string busy = directory.path() / "busy";
  const ScopedVariable variable("STANDIN_BUSY_FILE", busy);
  const Buffer<float> data(ramp(n));
  const Buffer<float> out(n);
  const Buffer<float*> table(std::vector{out.data(), data.data()});
  const Kernel indirect = kernel("indirect");
  const auto launch = [&](int count) {
    for (int i = 0; i < count; ++i) {
      indirect.launch(threads(n), table, n);
    }
  };
  launch(1);  // loads the baseline
  directory.write("busy", "");
  launch(10);
  EXPECT_THAT(choices().back().reason, HasSubstr("only on an idle stream"));
  unlink(busy.c_str());
  launch(1);
  directory.write("busy", "");
  ASSERT_TRUE(is_stored_soon());
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  launch(10);
  EXPECT_EQ(tunings(), 0);
  unlink(busy.c_str());
  EXPECT_TRUE(eventually([&] { return launch(1), tunings() == 1; }));
}

TEST_F(InBackground, TuneWaitsForTheJob) {
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), data, n);
  EXPECT_EQ(increment.tune(threads(n), data, n).outcome, Outcome::tuned);
  EXPECT_EQ(tunings(), 1);
}

TEST_F(InBackground, TuneOnAnotherThreadHoldsUpNoLaunch) {
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  is_held = true;
  increment.launch(threads(n), data, n);
  std::jthread waiter([&] { (void)increment.tune(threads(n), data, n); });
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  auto launch = std::async(std::launch::async, [&] { increment.launch(threads(n), data, n); });
  EXPECT_EQ(launch.wait_for(std::chrono::seconds(20)), std::future_status::ready);
  is_held = false;
}

TEST_F(InBackground, SnapshotOfACancelledJobIsKeptUntilItIsFullAndNoLonger) {
  if (!on_standin()) {
    GTEST_SKIP() << "it needs a stream that stays busy";
  }
  const std::string busy = directory.path() / "busy";
  const ScopedVariable variable("STANDIN_BUSY_FILE", busy);
  const Buffer<float> data(ramp(n));
  const Kernel pinned = kernel("increment", {.flags = "-block=256"});
  pinned.launch(threads(n), data, n);
  const std::size_t before = free_gpu_memory();
  {
    const Kernel tuned = kernel("increment", {.delay = 1});
    tuned.launch(threads(n), data, n);  // loads the baseline
    directory.write("busy", "");
    tuned.launch(threads(n), data, n);
  }
  pinned.launch(threads(n), data, n);
  EXPECT_LT(free_gpu_memory(), before);
  unlink(busy.c_str());
  pinned.launch(threads(n), data, n);
  pinned.launch(threads(n), data, n);
  EXPECT_EQ(free_gpu_memory(), before);
}

TEST_F(InBackground, KernelsTakeTurns) {
  const Buffer<float> data(ramp(n));
  const Buffer<float> out(n);
  const Kernel increment = kernel("increment");
  const Kernel scale = kernel("scale");
  const auto step = [&] {
    increment.launch(threads(n), data, n);
    scale.launch(threads(n), out, data, 2, n);
    return tunings() == 2;
  };
  is_held = true;
  step();
  EXPECT_THAT(choices().back().reason, HasSubstr("another tuning is under way"));
  is_held = false;
  EXPECT_TRUE(eventually(step));
}

TEST_F(InBackground, FirstLaunchThatDoesNothingIsTriedAgain) {
  const Kernel increment = kernel("increment");
  const Buffer<float> data(ramp(n));
  increment.launch(threads(n), data, 0);
  EXPECT_TRUE(eventually([&] { return increment.launch(threads(n), data, n), tunings() == 1; }));
  EXPECT_THAT(choices().at(1).reason, HasSubstr("changes nothing"));
}

TEST_F(InBackground, LaunchThatCannotBeTunedIsRemembered) {
  const Buffer<float> data(ramp(n));
  {
    const Kernel increment = kernel("increment");
    increment.launch(threads(n), data, 0);
    ASSERT_TRUE(eventually([&] { return !service().untuned_entries().empty(); }));
  }
  restart();
  kernel("increment").launch(threads(n), data, 0);
  EXPECT_THAT(only_choice().reason, HasSubstr("its tuning was declined"));
}

TEST_F(InBackground, NewValuesAreSpecialisedThereToo) {
  settings.flags = "-rest=baseline -block=auto -fold=a";
  const Buffer<float> data(ramp(n));
  const Kernel scale = kernel("scale");
  EXPECT_EQ(scale.tune(threads(n), data, data, 2, n).guard, "a=2");
  float sign = 1;
  const auto negate = [&] {
    scale.launch(threads(n), data, data, -1, n);
    sign = -sign;
    return tunings() == 2;
  };
  is_held = true;
  for (int i = 0; i < 100; ++i) {
    negate();
  }
  is_held = false;
  EXPECT_TRUE(eventually(negate));
  EXPECT_EQ(choices().back().guard, "a=-1");
  EXPECT_EQ(data.read(), ramp(n, sign, sign));
}

TEST_F(InBackground, ApplicationsFunctionsAreCalledOnlyOnItsThread) {
  settings.flags = search_only({"DBLOCK"});
  std::atomic<int> strangers = 0;
  const auto note = [&, own = std::this_thread::get_id()] {
    strangers += std::this_thread::get_id() != own ? 1 : 0;
  };
  const Kernel increment = kernel("increment", {.parameters = {{"BLOCK", {64, 128, 512}}},
                                                .constraints = {[&](const ParameterValues& values) {
                                                  return note(), values["BLOCK"] < 512;
                                                }}});
  const auto shape = [&](const ParameterValues& values) {
    return note(), grid(1024 / values["BLOCK"], values["BLOCK"]);
  };
  const Buffer<float> data(ramp(n));
  increment.launch(shape, data, n);
  const Report report = increment.tune(shape, data, n);
  EXPECT_EQ(report.trials.size(), 2U) << to_table(report);
  EXPECT_EQ(trial_with(report, "-DBLOCK=128").block, Dim(128));
  EXPECT_EQ(strangers, 0);
}

TEST_F(InBackground, EndOfTheKernelCancelsItsJobAndLeavesNothing) {
  const ScopedVariable rules("STANDIN_RULES", "increment: worker -> sleep=10");
  const Buffer<float> data(ramp(n));
  const Holdings before;
  std::optional increment(kernel("increment"));
  increment->launch(threads(n), data, n);
  std::this_thread::sleep_for(std::chrono::milliseconds(on_standin() ? 1000 : 50));
  const auto start = std::chrono::steady_clock::now();
  increment.reset();
  drop_service();
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(5));
  before.expect_no_more();
  EXPECT_TRUE(service().cache_entries().empty());
}

TEST_F(InBackground, SnapshotIsGivenBackAtAnotherKernelsLaunch) {
  const int count = on_standin() ? n : 1 << 24;
  const Buffer<float> data(ramp(count));
  const Kernel increment = kernel("increment");
  const Kernel pinned = kernel("increment", {.flags = "-block=256"});
  // A real driver may keep what it takes for a kernel's code, and for a first snapshot.
  (void)increment.tune(threads(count / 4), data, count / 4);
  pinned.launch(threads(n), data, n);
  const std::size_t before = free_gpu_memory();
  increment.launch(threads(count), data, count);
  EXPECT_LT(free_gpu_memory(), before);
  EXPECT_TRUE(eventually([&] {
    return pinned.launch(threads(n), data, n), free_gpu_memory() >= before;
  })) << before - free_gpu_memory()
      << " bytes are missing, with " << children().size() << " workers running";
}

TEST_F(InBackground, DeviceMayBeResetMeanwhile) {
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), Buffer<float>(ramp(n)), n);
  call_driver("cuCtxSynchronize");
  call_driver("cuDevicePrimaryCtxReset", 0);
  const Buffer<float> data(ramp(n));
  increment.launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_NE(increment.tune(threads(n), data, n).outcome, Outcome::untuned);
}

}  // namespace
}  // namespace hone::test
