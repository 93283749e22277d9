#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "common/new_process.hpp"
#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

using Machine = LaunchTest;

TEST_F(Machine, DiagnosisOfAWholeMachineFindsEverything) {
  std::vector<std::string> found;
  for (const Check& check : service().diagnose()) {
    EXPECT_TRUE(check.ok) << check.name;
    found.push_back(check.name + ": " + check.found);
  }
  EXPECT_THAT(
      found,
      ElementsAre("driver: supports CUDA 13.0", "gpu: hone stand-in (sm_90), 2 multiprocessors",
                  HasSubstr("hone-worker"), StartsWith("nvrtc: NVRTC 1"), StartsWith("assembler: "),
                  StartsWith("headers: "), StartsWith("nvcc: "), HasSubstr("0 choices")));
}

TEST_F(Machine, NoDeviceIsAnErrorAtTheLaunch) {
  const ScopedVariable none("STANDIN_NO_DEVICE", "1");
  expect_in_new_process([&] {
    const Kernel increment = kernel("increment");
    EXPECT_THAT(error_of<UnavailableError>([&] { increment.launch(threads(n), nullptr, n); }),
                ::testing::ContainsRegex("no GPU: .*CUDA_ERROR_NO_DEVICE"));
    const Check gpu = service().diagnose().at(1);
    EXPECT_EQ(gpu.name, "gpu");
    EXPECT_THAT(gpu.advice, StartsWith("Check nvidia-smi"));
  });
}

TEST_F(Machine, GpuTooOldForThisNvrtcIsAnError) {
  if (!program("increment").inspect("increment").compiler.starts_with("NVRTC 13")) {
    GTEST_SKIP() << "this NVRTC compiles for sm_70";
  }
  const ScopedVariable arch("STANDIN_ARCH", "70");
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  const std::string message =
      error_of<UnavailableError>([&] { increment.launch(threads(n), data, n); });
  EXPECT_THAT(message, ::testing::AllOf(HasSubstr("sm_70"), HasSubstr("HONE_NVRTC")));
  EXPECT_EQ(data.read(), ramp(n));
  const auto checks = service().diagnose();
  EXPECT_FALSE(std::ranges::find(checks, "nvrtc", &Check::name)->ok);
}

TEST_F(Machine, IdleWorkerThatWasKilledIsReplaced) {
  const std::string pid_file = directory.path() / "pid";
  settings.jobs = 1;
  settings.worker = directory.write_script(
      "worker", "echo $$ > '" + pid_file + "'\nexec '" +
                    build_path("lib/hone/hone-worker").string() + "' \"$@\"");
  const Kernel increment = kernel("increment");
  ASSERT_EQ(kill(std::stoi(read_text(pid_file)), SIGKILL), 0);
  const Buffer<float> data(ramp(n));
  EXPECT_EQ(increment.tune(threads(n), data, n).outcome, Outcome::tuned);
}

TEST_F(Machine, ApplicationMayIgnoreItsChildren) {
  const ScopedVariable rules("STANDIN_RULES", "increment: block=64 -> abort");
  const Buffer<float> data(ramp(n));
  const auto previous = std::signal(SIGCHLD, SIG_IGN);
  const Report report = kernel("increment").tune(threads(n), data, n);
  drop_service();
  std::signal(SIGCHLD, previous);
  EXPECT_EQ(count_trials(report, Status::ok), 5) << report.reason;
}

}  // namespace
}  // namespace hone::test
