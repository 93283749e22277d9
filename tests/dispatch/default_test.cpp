#include "dispatch/fixture.hpp"
#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

class DefaultArgument : public BindingTest {
 protected:
  [[nodiscard]] Kernel echo(const std::string& parameters, const std::string& before = "",
                            const std::string& flags = "") {
    return from_source(before + "\n__global__ void echo_numbers(double* out, " + parameters + R"() {
        out[0] = b; out[1] = c; out[2] = i; out[3] = u; out[4] = f; out[5] = d; })",
                       {.flags = flags})
        .kernel("echo_numbers");
  }

  template <class... Args>
  [[nodiscard]] static std::vector<double> seen_by(const Kernel& kernel, const Args&... args) {
    const Buffer<double> out(6);
    kernel.launch(grid(1, 1), out, args...);
    return out.read();
  }

  static constexpr const char* numbers =
      "bool b = true, signed char c = -3, int i = twice(N), unsigned long long u = 1ull << 40, "
      "float f = 1.0f / 4, double d = -0.1";
  static constexpr const char* helpers = "constexpr int twice(int n) { return 2 * n; }";
};

TEST_F(DefaultArgument, FillWhatTheLaunchLeavesOut) {
  for (const char* flags : {"-DN=21", "-DN=21 -G"}) {
    const Kernel kernel = echo(numbers, helpers, flags);
    for (int repeat = 0; repeat < 3; ++repeat) {
      EXPECT_THAT(seen_by(kernel), ElementsAre(1, -3, 42, 0x1p40, 0.25, -0.1));
      EXPECT_THAT(seen_by(kernel, false, 5, repeat), ElementsAre(0, 5, repeat, 0x1p40, 0.25, -0.1));
    }
  }
}

TEST_F(DefaultArgument, AreComputedAsOnTheHost) {
  const Kernel kernel = echo(
      "bool b, signed char c, int i = MODE, unsigned long long u = 0, float f = PLACE, "
      "double d = square(1e-20f)",
      "#ifdef __CUDA_ARCH__\n#define PLACE 1\n#else\n#define PLACE 3\n#endif\n"
      "#ifdef __CUDACC_RDC__\n#define MODE 1\n#else\n#define MODE 2\n#endif\n"
      "__host__ __device__ float square(float x) { return x * x; }",
      "-ftz=true");
  EXPECT_THAT(seen_by(kernel, false, 0), ElementsAre(0, 0, 2, 0, 3, 1e-20F * 1e-20F));
}

TEST_F(DefaultArgument, OfASourceThatNeedsItsDeviceBranchStartNoCompilerInALaterRun) {
  settings.mode = Mode::tune;
  settings.flags = "-rest=baseline";
  const std::string both = std::string("#ifndef __CUDA_ARCH__\n#error\n#endif\n") + helpers;
  const std::vector<double> first = seen_by(echo(numbers, both, "-DN=1"));
  restart();
  const Kernel later = echo(numbers, both, "-DN=1");
  EXPECT_EQ(seen_by(later), first);
  EXPECT_THAT(children(), testing::IsEmpty());
}

TEST_F(DefaultArgument, AreKeptForARunWithNoCompiler) {
  settings.mode = Mode::tune;
  settings.flags = "-rest=baseline";
  const std::vector<double> first = seen_by(echo(numbers, helpers, "-DN=1"));
  settings.nvrtc = directory.path() / "nothing";
  restart();
  EXPECT_EQ(seen_by(echo(numbers, helpers, "-DN=1")), first);
}

TEST_F(DefaultArgument, MayBeStructsAndStandInADeclaration) {
  const Program program = from_source(R"(
    struct Map { float gain; int offset; };
    namespace ns {
    constexpr Map usual{3, 2};
    static __global__ void affine(float* out, const float* in, int n, Map map = usual);
    static __global__ void affine(float* out, const float* in, int n, Map map) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) out[i] = map.gain * in[i] + map.offset;
    }
    })");
  const Buffer<float> data(ramp(n));
  program.kernel("ns::affine").launch(threads(n), data, data, n);
  EXPECT_EQ(data.read(), ramp(n, 5, 3));
}

TEST_F(DefaultArgument, ThatAreNoConstantsAreRefusedByPosition) {
  const Kernel take =
      taking("int a, int b = live, int c = 1, int", "__device__ int live;\n#define value d = 2");
  EXPECT_THAT(objection(take, 1), HasSubstr("The default of argument 2 is not a plain constant"));
  EXPECT_EQ(objection(take, 1, 2), "");
  EXPECT_THAT(objection(taking("int", "int on_host;\n#define value a = on_host")),
              HasSubstr("on_host"));
  EXPECT_THAT(objection(take), EndsWith("the launch has 0 arguments, but the kernel takes 4"));
}

TEST_F(DefaultArgument, OfAnotherOverloadAreNotTaken) {
  const Program program = from_source(R"(
    __global__ void k(float*, int) {}
    __global__ void k(float*, float = 2) {})");
  EXPECT_THAT(objection(program.kernel("(void(*)(float*, int))k"), nullptr), EndsWith("takes 2"));
  EXPECT_EQ(objection(program.kernel("(void(*)(float*, float))k"), nullptr), "");
}

}  // namespace
}  // namespace hone::test
