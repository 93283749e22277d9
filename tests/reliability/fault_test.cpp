#include <algorithm>
#include <csignal>
#include <thread>

#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

class Fault : public ReliabilityTest {
 protected:
  /// Checks that the launch ran exactly once, and that its Service left nothing behind.
  Report launch() {
    const Buffer<float> data(ramp(n));
    const Holdings before;
    log.clear();
    kernel("increment").launch(threads(n), data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
    drop_service();
    before.expect_no_more();
    return only_choice();
  }

  void expect_baseline_because(const std::string& reason) {
    EXPECT_EQ(launch().outcome, Outcome::untuned);
    EXPECT_THAT(messages(LogLevel::warning), ElementsAre(HasSubstr(reason)));
    EXPECT_TRUE(service().cache_entries().empty());
  }
};

class CompilerFault : public Fault {
 protected:
  void SetUp() override {
    Fault::SetUp();
    if (!exists(nvrtc_)) {
      GTEST_SKIP() << "the build found no NVRTC to wrap";
    }
    settings.flags = search_only({"ftz", "block"});
    settings.jobs = 2;
  }

 private:
  std::filesystem::path nvrtc_ = build_path("standin/libfaulty_nvrtc.so");
  ScopedVariable variable_{"HONE_NVRTC", nvrtc_};
};

TEST_F(CompilerFault, CrashCostsOnlyItsVariant) {
  const ScopedVariable fault("FAULTY_NVRTC", "crash");
  const Report report = launch();
  EXPECT_EQ(count_trials(report, Status::ok), 6) << to_table(report);
  EXPECT_EQ(trial_with(report, "-ftz=true").status, Status::compile_failed);
  EXPECT_THAT(trial_with(report, "-ftz=true").note, HasSubstr("NVRTC crashed"));
}

TEST_F(CompilerFault, CompileThatEatsMemoryIsStopped) {
  const ScopedVariable fault("FAULTY_NVRTC", "eat");
  settings.compile_memory = std::size_t{600} << 20U;
  const Report report = launch();
  EXPECT_EQ(count_trials(report, Status::ok), 6) << to_table(report);
  EXPECT_THAT(trial_with(report, "-ftz=true").note, HasSubstr("HONE_COMPILE_MEMORY"));
}

TEST_F(CompilerFault, CompileThatNeverEndsCostsOnlyTheBudget) {
  settings.budget = std::chrono::seconds(6);
  settings.precision = 1e-5;
  const ScopedVariable fault("FAULTY_NVRTC", "hang");
  const auto start = std::chrono::steady_clock::now();
  const Report report = launch();
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(30));
  EXPECT_EQ(report.outcome, Outcome::tuned);
  EXPECT_THAT(report.reason, HasSubstr("the budget ended the search"));
}

TEST_F(CompilerFault, KernelThatCompilesSlowlyGetsItsVariantsFromItsPtx) {
  settings.budget = std::chrono::seconds(4);
  settings.flags = search_only({"dlcm", "fold"});
  const ScopedVariable fault("FAULTY_NVRTC", "slow");
  const Report report = launch();
  EXPECT_EQ(report.outcome, Outcome::tuned) << report.reason;
  EXPECT_EQ(count_trials(report, Status::ok), 4) << to_table(report);
}

TEST_F(CompilerFault, CrashOnTheBaselineIsAnErrorAndNoCrash) {
  const ScopedVariable fault("FAULTY_NVRTC", "crash");
  const ScopedVariable none("HONE_NVCC", "none");
  EXPECT_THAT(error_of<CompileError>([&] { (void)kernel("increment", {.flags = "-ftz=true"}); }),
              AllOf(HasSubstr("NVRTC crashed"), HasSubstr("HONE_NVCC")));
}

TEST_F(CompilerFault, CrashOnTheBaselineHandsTheSourceToNvcc) {
  const ScopedVariable fault("FAULTY_NVRTC", "crash");
  const auto checks = service().diagnose();
  if (std::ranges::find(checks, "nvcc", &Check::name)->found.starts_with("none")) {
    GTEST_SKIP() << "no nvcc";
  }
  const Program program = from_source("__global__ void k(float* x) {}", {.flags = "-ftz=true"});
  EXPECT_THAT(program.kernels(), ElementsAre("k(float*)"));
  EXPECT_EQ(program.kernel("k").signature().at(0).type, "float*");
  EXPECT_THAT(messages(LogLevel::info),
              testing::Contains(AllOf(HasSubstr("compiled with nvcc"), HasSubstr("crashed"))));
}

TEST_F(CompilerFault, CrashInOptimisingTheBaselineHandsItToNvcc) {
  const ScopedVariable fault("FAULTY_NVRTC", "optimiser");
  const auto checks = service().diagnose();
  if (std::ranges::find(checks, "nvcc", &Check::name)->found.starts_with("none")) {
    GTEST_SKIP() << "no nvcc";
  }
  const Buffer<float> data(ramp(n));
  kernel("increment", {.flags = "-ftz=true"}).launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
}

TEST_F(CompilerFault, LaunchInTheBackgroundDoesNotWaitBehindAVariant) {
  const ScopedVariable fault("FAULTY_NVRTC", "hang");
  settings.mode = Mode::background;
  settings.jobs = 1;
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), data, n);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const auto start = std::chrono::steady_clock::now();
  kernel("scale").launch(threads(n), data, data, 2, n);
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(20));
  EXPECT_EQ(data.read(), ramp(n, 4, 2));
}

TEST_F(Fault, RetuneWithNoCompilerKeepsTheCachedWinner) {
  launch();
  const ScopedVariable nvrtc("HONE_NVRTC", directory.path() / "none");
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  for (int i = 0; i < 3; ++i) {
    increment.launch(threads(n), data, n);
    increment.retune();
  }
  EXPECT_EQ(data.read(), ramp(n, 4));
  EXPECT_THAT(log.back().message, HasSubstr("the earlier choice stays, since no NVRTC"));
}

TEST_F(Fault, MissingWorkerRunsTheBaseline) {
  const std::string path = directory.path() / "none";
  const ScopedVariable worker("HONE_WORKER", path);
  expect_baseline_because("cannot start " + path);
}

TEST_F(Fault, WorkerOfAnotherBuildRunsTheBaseline) {
  std::string program = read_text(build_path("lib/hone/hone-worker"));
  const std::string source = read_text(build_path("runtime/build_id.cpp"));
  const std::string id = source.substr(source.find("= \"") + 3, 12);
  ASSERT_NE(program.find(id), std::string::npos);
  program.replace(program.find(id), id.size(), id.size(), '0');
  const std::string path = directory.write("hone-worker", program);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  const ScopedVariable worker("HONE_WORKER", path);
  expect_baseline_because("is that of hone");
}

TEST_F(Fault, ProgramThatIsNoWorkerRunsTheBaseline) {
  const ScopedVariable worker("HONE_WORKER", directory.write_script("other", "exit 3"));
  expect_baseline_because("as it started");
}

TEST_F(Fault, WorkersKilledBetweenTrialsCostAtMostOneVariant) {
  bool has_killed = false;
  settings.on_progress = [&](const Progress& progress) {
    if (progress.done == 2 && !std::exchange(has_killed, true)) {
      for (const pid_t child : children()) {
        kill(child, SIGKILL);
      }
    }
  };
  const Report report = launch();
  EXPECT_EQ(count_trials(report, Status::crashed), 1) << to_table(report);
  EXPECT_EQ(count_trials(report, Status::ok), 5);
}

TEST_F(Fault, GpuThatIsFullOnlyInTheWorkerIsTriedAgainLater) {
  if (!on_standin()) {
    GTEST_SKIP() << "it would take a shared GPU's memory";
  }
  const ScopedVariable worker(
      "HONE_WORKER", directory.write_script(
                         "worker", "STANDIN_FREE_MEMORY=1 exec '" +
                                       build_path("lib/hone/hone-worker").string() + "' \"$@\""));
  EXPECT_THAT(launch().reason, AllOf(HasSubstr("OUT_OF_MEMORY"), HasSubstr("will try again")));
}

}  // namespace
}  // namespace hone::test
