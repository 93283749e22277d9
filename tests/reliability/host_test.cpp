#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>

#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

using testing::AnyOf;

bool has_no_children() { return waitpid(-1, nullptr, WNOHANG) == -1; }

class Host : public ReliabilityTest {
 protected:
  // Workers that outlive their application become this process's children.
  Host() { prctl(PR_SET_CHILD_SUBREAPER, 1); }
  ~Host() override {
    EXPECT_TRUE(eventually(has_no_children)) << "a worker stays";
    prctl(PR_SET_CHILD_SUBREAPER, 0);
  }

  void expect_clean_run(const std::string& scenario) {
    EXPECT_EQ(finish(start_host(scenario)), 0) << output();
  }

  int count_in_output(const std::string& word) const {
    const std::string text = output();
    int count = 0;
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      ++count;
    }
    return count;
  }
};

TEST_F(Host, StaticKernelAndServiceEndCleanly) {
  expect_clean_run("");
  EXPECT_EQ(count_in_output("hone: tuned on"), 1) << output();
}

TEST_F(Host, PluginCompilesAndTunesWhileItIsLoaded) {
  for (const char* mode : {"tune", "background"}) {
    const ScopedVariable variable("HONE_MODE", mode);
    expect_clean_run(build_path("lib/libreliability_plugin.so"));
    service().clear_cache();
  }
  EXPECT_EQ(count_in_output("the plugin has 2\n"), 2) << output();
  EXPECT_EQ(count_in_output("hone: tuned on"), 2) << output();
}

TEST_F(Host, PluginCompilesWhileItIsLoadedThoughNoWorkerCanStart) {
  const ScopedVariable worker("HONE_WORKER", directory.path() / "none");
  for (const char* mode : {"tune", "background"}) {
    const ScopedVariable variable("HONE_MODE", mode);
    expect_clean_run(build_path("lib/libreliability_plugin.so"));
    service().clear_cache();
  }
  EXPECT_EQ(count_in_output("the plugin has 2\n"), 2) << output();
}

TEST_F(Host, LaunchInAStaticDestructorRunsOrThrows) {
  for (const char* mode : {"tune", "background"}) {
    const ScopedVariable variable("HONE_MODE", mode);
    expect_clean_run("shared");
    service().clear_cache();
  }
  EXPECT_EQ(count_in_output("at exit: "), 2) << output();
  EXPECT_THAT(output(), AnyOf(HasSubstr("at exit: launched"), HasSubstr("DEINITIALIZED")));
}

TEST_F(Host, ExitInTheMiddleOfABackgroundTuningIsClean) {
  const ScopedVariable mode("HONE_MODE", "background");
  const ScopedVariable rules("STANDIN_RULES", "increment: worker -> sleep=10");
  expect_clean_run("");
  expect_clean_run("leak");
  EXPECT_EQ(count_in_output("being tuned in the background"), 2) << output();
}

TEST_F(Host, KilledApplicationLeavesNoWorkerAndNoLock) {
  EXPECT_EQ(finish(start_host("killed")), SIGKILL);
  expect_clean_run("");
  EXPECT_EQ(count_in_output("hone: tuned on"), 1) << output();
}

TEST_F(Host, KilledApplicationsWorkerDoesNotWaitForItsKernel) {
  if (!on_standin()) {
    GTEST_SKIP() << "it needs a scripted hang";
  }
  const std::filesystem::path launches = directory.write("launches", "");
  const ScopedVariable launch_log("STANDIN_LAUNCH_LOG", launches);
  const ScopedVariable rules("STANDIN_RULES", "increment: worker -> sleep=10");
  const pid_t host = start_host("");
  EXPECT_TRUE(
      eventually([&] { return read_text(launches).find("=increment") != std::string::npos; }));
  const auto start = std::chrono::steady_clock::now();
  kill(host, SIGKILL);
  EXPECT_TRUE(eventually(has_no_children));
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(8));
}

class ForkingHost : public Host {
  // A child has the memory of its parent's other threads, but not those threads.
  ScopedVariable no_leak_check_{"LSAN_OPTIONS", "detect_leaks=0"};
};

TEST_F(ForkingHost, ChildExitsWithoutHarmingItsParent) {
  expect_clean_run("fork");
  EXPECT_EQ(count_in_output("hone: tuned on"), 2) << output();
}

TEST_F(ForkingHost, ForkDuringABackgroundTuningDoesNotStopIt) {
  const ScopedVariable mode("HONE_MODE", "background");
  expect_clean_run("fork");
  EXPECT_EQ(count_in_output("hone: tuned on"), 1) << output();
}

TEST_F(ForkingHost, ChildForkedBeforeAnyLaunchTunesByItself) {
  expect_clean_run("prefork");
  EXPECT_EQ(count_in_output("hone: tuned on"), 1) << output();
}

TEST_F(Host, BlockingLaunchesDoNotDeadlockTrials) {
  const ScopedVariable blocking("CUDA_LAUNCH_BLOCKING", "1");
  const ScopedVariable mode("HONE_MODE", "retune");
  expect_clean_run("");
  const ScopedVariable isolation("HONE_ISOLATION", "none");
  expect_clean_run("");
  EXPECT_EQ(count_in_output("hone: tuned on"), 2) << output();
  EXPECT_EQ(count_trials(service().cache_entries().at(0).report, Status::ok), 6);
}

TEST_F(Host, ThirtyTwoProcessesOnOneCacheTuneOnce) {
  if (!on_standin()) {
    GTEST_SKIP() << "their contexts would take much of a shared GPU";
  }
  std::vector<pid_t> hosts(32);
  for (pid_t& host : hosts) {
    host = start_host("");
  }
  for (const pid_t host : hosts) {
    EXPECT_EQ(finish(host), 0);
  }
  EXPECT_EQ(count_in_output("hone: tuned on"), 1) << output();
  EXPECT_EQ(count_in_output("hone: cached"), 31);
  EXPECT_EQ(count_in_output("warning"), 0);
}

using Context = ReliabilityTest;

TEST_F(Context, EachLoadsTheOneChoiceAndMayEndBeforeTheKernel) {
  const Kernel increment = kernel("increment");
  for (int i = 0; i < 3; ++i) {
    void* context = nullptr;
    (void)service().diagnose();  // starts the driver
    call_driver("cuCtxCreate", &context, 0U, 0);
    const Buffer<float> data(ramp(n));
    increment.launch(threads(n), data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
    EXPECT_EQ(choices().back().outcome, i == 0 ? Outcome::tuned : Outcome::cached);
    call_driver("cuCtxDestroy", context);
  }
}

TEST_F(Context, ResetLeavesKernelsUsableAndOldBuffersHarmless) {
  const Kernel increment = kernel("increment");
  std::optional<Buffer<float>> old(ramp(n));
  increment.launch(threads(n), *old, n);
  call_driver("cuDevicePrimaryCtxReset", 0);
  const Buffer<float> data(ramp(n));
  old.reset();  // its address may be the new one's
  increment.launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_EQ(choices().back().outcome, Outcome::cached);
}

using LaunchKind = ReliabilityTest;

TEST_F(LaunchKind, CooperativeAndUnsizedClusterKernelsAreRefusedByName) {
  const Program kinds = from_source(R"(
    #include <cooperative_groups.h>
    __global__ void whole(float* data) { cooperative_groups::this_grid().sync(); *data = 1; }
    __global__ void __cluster_dims__(2) paired(float* data) { *data = 1; })");
  const Buffer<float> data(1);
  EXPECT_THAT(error_of<ArgumentError>([&] { kinds.kernel("whole").launch(grid(2, 32), data); }),
              HasSubstr("cooperative launch"));
  EXPECT_THAT(error_of<ArgumentError>([&] { kinds.kernel("paired").launch(threads(n), data); }),
              HasSubstr("cluster launch"));
  EXPECT_EQ(data.read().front(), 0);
}

}  // namespace
}  // namespace hone::test
