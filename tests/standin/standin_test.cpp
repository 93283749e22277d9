// What tests rely on in the stand-in and no real driver has: rules, variables and host kernels.

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "cuda/driver_fixture.hpp"
#include "trial/verify_kernels.cuh"

namespace hone::test {
namespace {

using ::testing::HasSubstr;

class Standin : public DriverTest {
 protected:
  void SetUp() override {
    if (!on_standin()) {
      GTEST_SKIP() << "the stand-in is not on LD_LIBRARY_PATH";
    }
    DriverTest::SetUp();
  }

  /// The microseconds that divide.cu or scale.cu takes, with nothing to do, under these rules.
  static float time_us(const std::string& rules, const LoadedKernel& kernel, unsigned block = 32) {
    const ScopedVariable variable("STANDIN_RULES", rules);
    CUevent start = nullptr;
    CUevent end = nullptr;
    ok(cu().event_create(&start, CU_EVENT_DEFAULT));
    ok(cu().event_create(&end, CU_EVENT_DEFAULT));
    ok(cu().event_record(start, nullptr));
    ok(launch_idle(kernel, block));
    ok(cu().event_record(end, nullptr));
    float milliseconds = 0;
    ok(cu().event_elapsed(&milliseconds, start, end));
    return milliseconds * 1000;
  }

  static CUresult launch_idle(const LoadedKernel& kernel, unsigned block = 32) {
    return kernel.launch({.block = block}, CUdeviceptr{0}, CUdeviceptr{0}, CUdeviceptr{0}, 0);
  }

  static bool holds(const std::string& condition, const LoadedKernel& kernel) {
    return time_us("*: " + condition + " -> time=1", kernel) < 2;
  }
};

TEST_F(Standin, MatchingRulesApplyInOrder) {
  const LoadedKernel divide = load_test_kernel("divide");
  const std::string rules = "div*: -> time=40; divide: block>=512 !worker -> time*0.5; x: -> trap";
  EXPECT_FLOAT_EQ(time_us("", divide), 100);
  EXPECT_FLOAT_EQ(time_us(rules, divide, 256), 40);
  EXPECT_FLOAT_EQ(time_us(rules, divide, 512), 20);
}

TEST_F(Standin, RulesTellMathsFlagsApart) {
  for (const bool ftz : {false, true}) {
    const std::string flag = ftz ? "-ftz=true" : "-ftz=false";
    EXPECT_EQ(holds("ftz", load_test_kernel("scale", {flag})), ftz);
    for (const bool precise : {false, true}) {
      const LoadedKernel divide =
          load_test_kernel("divide", {flag, precise ? "-prec-div=true" : "-prec-div=false"});
      EXPECT_EQ(holds("ftz", divide), ftz) << "precise: " << precise;
      EXPECT_EQ(holds("precise_div", divide), precise) << flag;
    }
  }
  std::string root = test_kernel_source("divide");
  root.replace(root.find("/ b[i]"), 6, "* sqrtf(b[i])");
  EXPECT_TRUE(holds("precise_sqrt !precise_div !ftz", {compile(root), "divide"}));
  EXPECT_TRUE(holds("precise_sqrt ftz", {compile(root, {"-ftz=true"}), "divide"}));
  EXPECT_TRUE(holds("!precise_sqrt !ftz", {compile(root, {"-prec-sqrt=false"}), "divide"}));
}

TEST_F(Standin, RulesSeeRegistersAndTheirCap) {
  const std::string cubin = compile(test_kernel_source("divide"), {"-maxrregcount=40"});
  const LoadedKernel divide(cubin, "divide");
  const std::string registers = std::to_string(divide.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
  EXPECT_TRUE(holds("registers=" + registers, divide));
  EXPECT_FALSE(holds("registers<" + registers, divide));
  EXPECT_EQ(holds("maxrregcount=40", divide), cubin.find(".note.nv.tkinfo") != std::string::npos);
}

TEST_F(Standin, NoiseVariesWithinItsBound) {
  const LoadedKernel divide = load_test_kernel("divide");
  Floats times(50);
  for (float& time : times) {
    time = time_us("divide: -> noise=0.1", divide);
  }
  EXPECT_THAT(times, ::testing::Each(::testing::FloatNear(100, 10)));
  EXPECT_THAT(times, ::testing::Contains(::testing::Lt(95)));
  EXPECT_THAT(times, ::testing::Contains(::testing::Gt(105)));
}

TEST_F(Standin, ErrorAndStrayWriteSpoilOnlyWhatTheySay) {
  const ScopedVariable rules("STANDIN_RULES", "scale: -> error=0.5 stray");
  const CUdeviceptr out = on_device({7, 7, 7, 7});
  ok(load_test_kernel("scale").launch({.block = 32}, out, on_device({1, 2}), 2.0F, 2));
  EXPECT_THAT(download(out, 4), ::testing::ElementsAre(3, 6, ::testing::Ne(7), 7));
}

TEST_F(Standin, TrapIsReportedAfterTheLaunchAndEndsWithItsContext) {
  const ScopedVariable rules("STANDIN_RULES", "divide: -> trap");
  CUcontext context = nullptr;
  ok(extra_driver().context_create(&context, 0, 0));
  {
    const LoadedKernel divide = load_test_kernel("divide");
    EXPECT_EQ(launch_idle(divide), CUDA_SUCCESS);
    EXPECT_EQ(cu().stream_synchronize(nullptr), CUDA_ERROR_LAUNCH_FAILED);
    EXPECT_EQ(launch_idle(divide), CUDA_ERROR_LAUNCH_FAILED);
  }
  ok(extra_driver().context_destroy(context));
  EXPECT_EQ(cu().context_synchronize(), CUDA_SUCCESS);
}

TEST_F(Standin, RulesRefuseHangAndAbort) {
  const LoadedKernel divide = load_test_kernel("divide");
  const ScopedVariable rules(
      "STANDIN_RULES", "*: block=32 -> refuse; *: block=64 -> sleep=0.05; *: block=96 -> abort");
  EXPECT_EQ(launch_idle(divide, 32), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(launch_idle(divide, 64), CUDA_SUCCESS);
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(50));
  EXPECT_EXIT(launch_idle(divide, 96), ::testing::KilledBySignal(SIGABRT), "");
}

TEST_F(Standin, MalformedRuleFailsEvenWhereItWouldNotMatch) {
  const LoadedKernel divide = load_test_kernel("divide");
  for (const char* rule : {"x -> trap", "x: blok=1 -> trap", "x: block=a -> trap", "x: -> tarp"}) {
    const ScopedVariable rules("STANDIN_RULES", rule);
    EXPECT_EQ(launch_idle(divide), CUDA_ERROR_UNKNOWN) << rule;
  }
}

TEST_F(Standin, LaunchLogHasALineForEachLaunchAndACodeThatRulesTake) {
  const TempDir directory;
  const ScopedVariable variable("STANDIN_LAUNCH_LOG", directory.path() / "log");
  const LoadedKernel divide = load_test_kernel("divide");
  ok(launch_idle(divide, 64));
  ok(launch_idle(divide, 64));
  const std::string log = read_text(directory.path() / "log");
  EXPECT_EQ(std::ranges::count(log, '\n'), 2);
  EXPECT_THAT(log, HasSubstr("pid=" + std::to_string(getpid()) +
                             " process=core_tests kernel=divide grid=1x1x1 block=64x1x1 "));
  const std::string code = log.substr(log.rfind("code="));
  EXPECT_TRUE(holds(code, divide));
  EXPECT_FALSE(holds(code, load_test_kernel("divide", {"-ftz=true"})));
}

TEST_F(Standin, VariablesDescribeTheDevice) {
  const ScopedVariable architecture("STANDIN_ARCH", "86");
  const ScopedVariable version("STANDIN_DRIVER_VERSION", "12040");
  const ScopedVariable exclusive("STANDIN_EXCLUSIVE", "1");
  const ScopedVariable memory("STANDIN_FREE_MEMORY", std::to_string(5 * mebibyte));
  const ScopedVariable no_device("STANDIN_NO_DEVICE", "1");
  EXPECT_EQ(device_architecture(), 86);
  int number = 0;
  ok(cu().driver_version(&number));
  EXPECT_EQ(number, 12040);
  EXPECT_EQ(device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE), CU_COMPUTEMODE_EXCLUSIVE_PROCESS);
  allocate(3 * mebibyte);
  CUdeviceptr address = 0;
  EXPECT_EQ(cu().allocate(&address, 1), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cu().init(0), CUDA_ERROR_NO_DEVICE);
}

TEST_F(Standin, SmallAllocationsShareAPageAndAreNotZero) {
  const CUdeviceptr first = allocate(100);
  EXPECT_EQ(allocate(100), first + 512);
  EXPECT_NE(download(first, 1).front(), 0);
}

TEST_F(Standin, HostFunctionIsFoundByPlainNameAndParameterSizes) {
  const std::string cubin = compile(R"(extern "C++" { namespace ns {
    template <class T> __global__ void increment(T* data, int n) {}
    template __global__ void increment(float*, int);
    __global__ void increment(float* data, long n) {}
  } })");
  const CUdeviceptr data = on_device({1});
  EXPECT_EQ(LoadedKernel(cubin, "_ZN2ns9incrementIfEEvPT_i").launch({}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(LoadedKernel(cubin, "_ZN2ns9incrementEPfl").launch({}, data, 1L),
            CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(download(data, 1), Floats{2});
}

TEST_F(Standin, EveryKernelInKernelsSrcHasAHostFunction) {
  // A launch is refused by rule only once its host function is found.
  const ScopedVariable rules("STANDIN_RULES", "*: -> refuse");
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("kernels_src"))) {
    if (entry.path().extension() == ".cu") {
      const LoadedKernel kernel(compile(read_text(entry)), entry.path().stem());
      EXPECT_EQ(kernel.launch({}, 0), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) << entry;
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

TEST_F(Standin, VerifyKernelsRunAndEscapeWildcards) {
  const ScopedVariable rules("STANDIN_RULES", "*: -> trap");
  const std::string text = read_text(source_path("runtime/trial/verify_kernels.cuh"));
  const LoadedKernel kernel(
      compile("extern \"C++\" {\n" + text + "}", {"-I" + source_path("runtime/trial").string()}),
      "hone_find_differences");
  const hone_verify::Lane lane{.actual = on_device({1, 5, 6, 4}),
                               .expected = on_device({1, 2, 3, 4}),
                               .count = 4,
                               .run = 1,
                               .stride = 4,
                               .format = hone_verify::float32};
  const CUdeviceptr total = allocate(sizeof(hone_verify::Differences));
  upload(total, std::vector<hone_verify::Differences>(1));
  ok(kernel.launch({.grid = 8, .block = 256}, lane, 0.0, total));
  const auto found = download<hone_verify::Differences>(total, 1).front();
  EXPECT_EQ(found.any, 1U);
  EXPECT_EQ(~found.first_inverted, lane.actual + 4);
}

}  // namespace
}  // namespace hone::test
