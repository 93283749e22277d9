#include <dlfcn.h>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::StartsWith;

class BadInput : public ServiceTest {
 protected:
  template <class Expected>
  std::string error_of_kernel(const KernelOptions& options = {}) {
    return error_of<Expected>([&] { (void)kernel("increment", options); });
  }

  Check check_named(const std::string& name) {
    for (const Check& check : service().diagnose()) {
      if (check.name == name) {
        return check;
      }
    }
    throw std::runtime_error("there is no check of " + name);
  }
};

TEST_F(BadInput, CompileErrorNamesTheUsersFileAndLine) {
  const std::string header =
      directory.write("part.cuh", "\n\n__device__ int f() { return oops; }\n");
  const std::string file =
      directory.write("main.cu", "#include \"part.cuh\"\n__global__ void k() { f(; }\n");
  const Program broken = Program::from_file(file, {.service = service()});
  EXPECT_THAT(error_of<CompileError>([&] { (void)broken.kernel("k"); }),
              AllOf(HasSubstr(header + "(3)"), HasSubstr("oops"), HasSubstr(file + "(2)")));
}

TEST_F(BadInput, UnknownKernelListsThoseInTheFile) {
  const Program two =
      from_source("__global__ void one() {}\nnamespace ns { __global__ void two() {} }");
  EXPECT_THAT(error_of<CompileError>([&] { (void)two.kernel("three"); }),
              AllOf(HasSubstr("three"), HasSubstr("one"), HasSubstr("ns::two")));
  EXPECT_EQ(error_of<CompileError>([&] { (void)two.kernel(" "); }), "' ' is not a kernel's name");
  EXPECT_EQ(two.kernel("ns::two").name(), "ns::two");
}

TEST_F(BadInput, UnreadableSourceNamesItsPath) {
  for (const std::string path : {directory.path() / "none.cu", directory.path()}) {
    EXPECT_THAT(
        error_of<CompileError>([&] { (void)Program::from_file(path, {.service = service()}); }),
        StartsWith("cannot read " + path + ": "));
  }
}

TEST_F(BadInput, BadVariableIsNamedWithWhatItTakes) {
  for (const char* name :
       {"HONE_FLAGS", "HONE_MODE", "HONE_PRECISION", "HONE_BUDGET", "HONE_LOG", "HONE_LOG_FORMAT",
        "HONE_JOBS", "HONE_MAX_MEMORY", "HONE_ISOLATION", "HONE_TAKEOVER", "HONE_DELAY",
        "HONE_TOTAL_BUDGET", "HONE_MAX_CLASSES", "HONE_CACHE_SIZE", "HONE_COMPILE_MEMORY"}) {
    const ScopedVariable bad(name, "banana");
    EXPECT_THAT(error_of<SettingError>([&] { (void)service(); }),
                StartsWith(std::string(name) + ": found 'banana', but it takes "));
  }
}

TEST_F(BadInput, UnknownVariableIsAWarning) {
  const ScopedVariable misspelt("HONE_FLAG", "-ftz=true");
  (void)service();
  EXPECT_THAT(messages(LogLevel::warning), ElementsAre(StartsWith("HONE_FLAG is ignored")));
}

TEST_F(BadInput, OptionThatNvrtcRefusesIsQuoted) {
  EXPECT_THAT(error_of_kernel<Error>({.flags = "--no-such-option"}), HasSubstr("--no-such-option"));
  EXPECT_EQ(kernel("increment").signature().size(), 2U);
}

TEST_F(BadInput, NoNvrtcSaysHowToGetOne) {
  const ScopedVariable nvrtc("HONE_NVRTC", directory.path());
  EXPECT_THAT(error_of_kernel<UnavailableError>(), StartsWith("no NVRTC at HONE_NVRTC="));
  const Check check = check_named("nvrtc");
  EXPECT_FALSE(check.ok);
  EXPECT_THAT(check.advice, HasSubstr("libnvrtc.so"));
}

TEST_F(BadInput, NoWorkerIsDiagnosedAndKernelsAreStillFound) {
  const std::string path = directory.path() / "none";
  const ScopedVariable worker("HONE_WORKER", path);
  EXPECT_EQ(kernel("increment").signature().size(), 2U);
  EXPECT_THAT(check_named("worker").found, HasSubstr(path));
  EXPECT_THAT(check_named("worker").advice, HasSubstr("HONE_WORKER"));
}

TEST_F(BadInput, NoDriverIsAnErrorOnlyAtTheLaunch) {
  if (dlopen("libcuda.so.1", RTLD_NOW) != nullptr) {
    GTEST_SKIP() << "this machine has a driver";
  }
  const Kernel increment = kernel("increment");
  EXPECT_THAT(error_of<UnavailableError>([&] { increment.launch(threads(n), nullptr, n); }),
              StartsWith("no NVIDIA driver: "));
  EXPECT_THAT(check_named("driver").advice, HasSubstr("Install the driver"));
  EXPECT_TRUE(check_named("nvrtc").ok);
}

TEST_F(BadInput, BadShapeIsRefusedBeforeTheDriverIsNeeded) {
  const Kernel increment = kernel("increment");
  const auto refusal = [&](const Shape& shape) {
    return error_of<ArgumentError>([&] { increment.launch(shape, nullptr, n); });
  };
  EXPECT_EQ(refusal(threads(-5)), "increment: the launch has a negative size, -5");
  EXPECT_THAT(refusal(grid(1, 2048)), HasSubstr("the block is 2048"));
  EXPECT_THAT(refusal(grid(1, 64).block_limits(32, 64)), HasSubstr("goes with threads()"));
  EXPECT_THAT(refusal(threads(n).block_limits(65, 127)), HasSubstr("block_limits(65, 127)"));
}

}  // namespace
}  // namespace hone::test
