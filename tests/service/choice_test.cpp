#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Not;
using ::testing::StartsWith;

/// Tunes a division whose variants behave as STANDIN_RULES says.
class Choice : public LaunchTest {
 protected:
  /// Also checks that the application got the right quotients.
  Report launch_with(const std::string& rules, const KernelOptions& options = {}) {
    const ScopedVariable script("STANDIN_RULES", rules);
    const Buffer<float> a(ramp(n, 2, 2));
    const Buffer<float> b(ramp(n, 2, 0));
    const Buffer<float> out(n);
    log.clear();
    kernel("divide", options).launch(threads(n), out, a, b, n);
    EXPECT_EQ(out.read(), ramp(n));
    return only_choice();
  }

  void expect_contained(const std::string& effect, Status status) {
    const Report report =
        launch_with("divide: block=64 -> time*0.1 " + effect + "; divide: block=512 -> time*0.5");
    EXPECT_EQ(trial_with(report, "-block=64").status, status);
    EXPECT_EQ(count_trials(report, Status::ok), 5) << to_table(report);
    EXPECT_EQ(report.winner.block, Dim(512));
  }
};

const char* const fast_512 = "divide: block=512 -> time*0.5";

TEST_F(Choice, FastestWinsAndIsAllThatTheApplicationLaunches) {
  const std::string file = directory.path() / "launches";
  const ScopedVariable launches("STANDIN_LAUNCH_LOG", file);
  const ScopedVariable rules("STANDIN_RULES", "increment: block=512 -> time*0.5");
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  const Report report = increment.tune(threads(n), data, n);
  EXPECT_EQ(report.winner.block, Dim(512));
  EXPECT_NEAR(report.speedup(), 2, 0.01);
  EXPECT_THAT(read_text(file), Not(HasSubstr("pid=" + std::to_string(getpid()) + ' ')));

  std::filesystem::remove(file);
  increment.launch(threads(n), data, n);
  increment.launch(threads(n), data, n);
  const std::string text = read_text(file);
  EXPECT_EQ(std::ranges::count(text, '\n'), 2);
  EXPECT_EQ(text.substr(0, text.size() / 2), text.substr(text.size() / 2));
  EXPECT_THAT(text, HasSubstr("kernel=increment grid=2x1x1 block=512x1x1"));
}

TEST_F(Choice, RelaxedFlagThatGainsOnePercentGoes) {
  settings.precision = 1e-5;
  settings.flags = search_only({"prec-div", "block"});
  const Report report = launch_with(std::string(fast_512) + "; divide: !precise_div -> time*0.99");
  EXPECT_THAT(report.winner.flags, HasSubstr("-prec-div=true"));
  EXPECT_EQ(report.winner.block, Dim(512));
}

TEST_F(Choice, RelaxedFlagThatGainsFivePercentStaysAndBringsNoOther) {
  settings.precision = 1e-5;
  settings.flags = search_only({"ftz", "prec-div"});
  EXPECT_THAT(launch_with("divide: !precise_div -> time*0.95").winner.flags,
              StartsWith("-ftz=false -prec-div=false"));
}

TEST_F(Choice, WinnerMustGainTwoPercent) {
  settings.mode = Mode::retune;
  EXPECT_EQ(launch_with("divide: block=512 -> time*0.985").winner.block, Dim(256));
  EXPECT_EQ(launch_with("divide: block=512 -> time*0.975").winner.block, Dim(512));
}

TEST_F(Choice, NoiseGivesTheBaseline) {
  settings.precision = 1e-5;
  settings.flags = search_only({"prec-div", "block"});
  settings.mode = Mode::retune;
  for (const char* seed : {"1", "2", "3"}) {
    const ScopedVariable drawn_from("STANDIN_SEED", seed);
    const Report report = launch_with("divide: -> noise=0.02");
    EXPECT_EQ(report.timed, 12);
    EXPECT_EQ(report.winner.flags, report.baseline.flags) << "seed " << seed;
  }
}

TEST_F(Choice, WrongVariantCostsOnlyItself) { expect_contained("error=1e-3", Status::wrong); }
TEST_F(Choice, StrayWriteCostsOnlyItsVariant) { expect_contained("stray", Status::wrong); }
TEST_F(Choice, TrapCostsOnlyItsVariant) { expect_contained("trap", Status::crashed); }
TEST_F(Choice, AbortCostsOnlyItsVariant) { expect_contained("abort", Status::crashed); }
TEST_F(Choice, HangCostsOnlyItsVariant) { expect_contained("sleep=10", Status::timed_out); }
TEST_F(Choice, RefusedLaunchCostsOnlyItsVariant) {
  expect_contained("refuse", Status::cannot_launch);
}

TEST_F(Choice, VariantThatDiffersOnlyInAGlobalIsWrong) {
  const ScopedVariable rules("STANDIN_RULES", "noted_width: block=512 -> time*0.5");
  const Buffer<float> data(ramp(n));
  const Report report = kernel("noted_width").tune(threads(n).block_limits(32, 1024), data, n);
  EXPECT_EQ(trial_with(report, "-block=512").status, Status::wrong);
  EXPECT_EQ(report.winner.flags, report.baseline.flags);
}

TEST_F(Choice, VariantsThatPassedBeforeACrashCanStillWin) {
  const Report report = launch_with("divide: block=32 -> time*0.5; divide: block=1024 -> trap");
  EXPECT_EQ(report.winner.block, Dim(32));
  EXPECT_NEAR(report.speedup(), 2, 0.01);
}

TEST_F(Choice, BaselineThatFailsInItsTrialStillRuns) {
  const Report report = launch_with("divide: worker -> trap");
  EXPECT_EQ(report.outcome, Outcome::untuned);
  EXPECT_THAT(messages(LogLevel::warning), ElementsAre(HasSubstr("baseline failed in its trial")));
  EXPECT_TRUE(service().cache_entries().empty());
}

TEST_F(Choice, ExactTriesNoRelaxedFlagAndAllowsNoError) {
  settings.flags = search_only({"ftz", "prec-div", "block"});
  const ScopedVariable cannot_loosen("HONE_PRECISION", "1e-2");
  const Report report =
      launch_with("divide: block=512 -> time*0.5 error=2e-7", {.precision = exact});
  EXPECT_EQ(report.trials.size(), 6U);
  EXPECT_EQ(trial_with(report, "-block=512").status, Status::wrong);
  EXPECT_EQ(report.winner.flags, report.baseline.flags);
}

TEST_F(Choice, ToleranceDecidesWhatIsWrong) {
  const std::string rules = "divide: worker block=512 -> time*0.5 error=1e-3";
  EXPECT_EQ(launch_with(rules).winner.block, Dim(256));
  const Report loose = launch_with(rules, {.precision = 1e-2});
  EXPECT_EQ(loose.winner.block, Dim(512));
  // The largest quotient, n, is off by n / 1000, and the rms of a ramp is n / sqrt(3).
  EXPECT_NEAR(loose.winner.error.value_or(0), 1e-3 / 1.577, 1e-5);
}

TEST_F(Choice, UnsteadyBaselineKeepsItsBlock) {
  const Report report =
      launch_with(std::string(fast_512) + "; divide: worker launch=2 -> error=0.5");
  EXPECT_THAT(report.reason, HasSubstr("disagrees with itself in argument 1 (out)"));
  EXPECT_EQ(report.winner.block, Dim(256));
}

TEST_F(Choice, ExclusiveModeRunsTheBaseline) {
  const ScopedVariable mode("STANDIN_EXCLUSIVE", "1");
  EXPECT_EQ(launch_with(fast_512).winner.block, Dim(256));
  EXPECT_THAT(messages(LogLevel::warning), ElementsAre(HasSubstr("exclusive mode")));
}

TEST_F(Choice, DriverThatCannotBeAskedAboutMpsIsNotTakenToHaveNone) {
  const ScopedVariable cannot_say("STANDIN_MPS", "-1");
  EXPECT_THAT(launch_with(fast_512).reason, HasSubstr("cannot say whether the GPU is under MPS"));

  const ScopedVariable pipes("CUDA_MPS_PIPE_DIRECTORY", directory.path() / "pipes");
  const std::string control = directory.write("pipes/control", "");
  EXPECT_EQ(launch_with(fast_512).outcome, Outcome::untuned);
  std::filesystem::remove(control);
  EXPECT_EQ(launch_with(fast_512).winner.block, Dim(512));
}

TEST_F(Choice, FullGpuRunsTheBaseline) {
  const ScopedVariable free("STANDIN_FREE_MEMORY", std::to_string(12 << 20));
  EXPECT_THAT(launch_with(fast_512).reason, HasSubstr("of GPU memory, but may use"));
  EXPECT_EQ(log.size(), 1U);
}

TEST_F(Choice, NoRoomForTheOutputsRunsTheBaseline) {
  constexpr int count = 1 << 19;  // one page, of which the snapshot and the trials each have a copy
  settings.max_memory = 5 * count * sizeof(float) / 2;
  const Buffer<float> data(ramp(count));
  kernel("increment").launch(threads(count), data, count);
  EXPECT_THAT(only_choice().reason, HasSubstr("too little GPU memory for the outputs"));
  EXPECT_TRUE(data.read() == ramp(count, 2));
}

TEST_F(Choice, KernelWhoseTextureIsNotFoundRunsTheBaseline) {
  const Buffer<float> data(ramp(n));
  from_source(R"(
    __global__ void increment(float* data, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) data[i] += n > 1 ? 1.0f : tex1Dfetch<float>(n, i);
    })")
      .kernel("increment")
      .launch(threads(n), data, n);
  EXPECT_THAT(only_choice().reason, HasSubstr("textures"));
  EXPECT_EQ(data.read(), ramp(n, 2));
}

TEST_F(Choice, GlobalThatNothingHasSetIsAnErrorWithAnEmptyCacheAndAWarmOne) {
  std::string text = read_text(source_path("tests/standin/kernels/weigh.cu"));
  text.erase(text.find(" = {"), text.find(';') - text.find(" = {"));
  const Buffer<float> in(ramp(n));
  const std::vector<float> weights(4, 3);
  for (const Outcome outcome : {Outcome::tuned, Outcome::cached}) {
    restart();
    const Program weighing = from_source(text);
    const Buffer<float> out(n);
    const auto launch = [&] { weighing.kernel("weigh").launch(threads(n), out, in, n); };
    EXPECT_THAT(error_of<ArgumentError>(launch), HasSubstr("set_global(\"weights\""));
    weighing.set_global("weights", weights.data(), 4 * sizeof(float));
    launch();
    EXPECT_EQ(out.read(), ramp(n, 3, 3));
    EXPECT_EQ(only_choice().outcome, outcome);
  }
}

TEST_F(Choice, BudgetTooShortForAnyVariantRunsTheBaseline) {
  const Report report = launch_with(fast_512, {.budget = std::chrono::milliseconds(1)});
  EXPECT_EQ(report.outcome, Outcome::untuned);
  EXPECT_THAT(report.reason, HasSubstr("raise HONE_BUDGET"));
  EXPECT_TRUE(service().cache_entries().empty());
}

TEST_F(Choice, ChoiceThatTheBudgetCutShortYieldsToALargerBudget) {
  static constexpr std::chrono::seconds short_budget{3};
  bool stalls = false;
  settings.on_progress = [&](const Progress& progress) {
    // The first to be done is the baseline.
    if (progress.done > 1 && std::exchange(stalls, false)) {
      std::this_thread::sleep_for(short_budget);
    }
  };
  // This leaves the compiles in the cache, so that the budget is enough to begin.
  launch_with(fast_512, {.precision = exact});
  stalls = true;
  const Report cut = launch_with(fast_512, {.budget = short_budget});
  EXPECT_THAT(cut.reason, HasSubstr("the budget ended the search"));
  EXPECT_EQ(cut.timed, 2);
  EXPECT_EQ(launch_with(fast_512, {.budget = short_budget}).outcome, Outcome::cached);
  EXPECT_EQ(launch_with(fast_512, {.budget = exhaustive}).winner.block, Dim(512));
}

TEST_F(Choice, EachModeTreatsTheCacheInItsOwnWay) {
  const auto run = [&](const char* mode, const std::string& rules) {
    const ScopedVariable variable("HONE_MODE", mode);
    restart();
    const Report report = launch_with(rules);
    return to_string(report.outcome) + (' ' + std::to_string(report.winner.block.x));
  };
  const std::string fast_64 = "divide: block=64 -> time*0.5";
  EXPECT_EQ(run("cached", fast_512), "untuned 256");
  EXPECT_EQ(run("tune", fast_512), "tuned 512");
  EXPECT_EQ(run("tune", fast_64), "cached 512");
  EXPECT_EQ(run("baseline", fast_64), "untuned 256");
  EXPECT_EQ(run("retune", fast_64), "tuned 64");
  EXPECT_EQ(run("cached", fast_512), "cached 64");
}

TEST_F(Choice, AnotherGpuModelDoesNotGetThisOnesChoice) {
  EXPECT_EQ(launch_with(fast_512).arch, "sm_90");
  const ScopedVariable arch("STANDIN_ARCH", "80");
  const Report other = launch_with(fast_512);
  EXPECT_EQ(other.arch, "sm_80");
  EXPECT_EQ(other.outcome, Outcome::tuned);
}

}  // namespace
}  // namespace hone::test
