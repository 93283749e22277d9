#include <cstdint>

#include "dispatch/fixture.hpp"

namespace {

struct Particle {
  float mass;
};

/// As an Eigen matrix, it is not trivially copyable.
template <int Kind>
class Copied {
 public:
  Copied(float gain, int offset) : gain_(gain), offset_(offset) {}
  // NOLINTNEXTLINE(modernize-use-equals-default)
  Copied(const Copied& other) : gain_(other.gain_), offset_(other.offset_) {}

 private:
  float gain_;
  int offset_;
};

}  // namespace

namespace vendor {
inline namespace THRUST_300001_SM_750_NS {  // NOLINT(readability-identifier-naming)
struct Number {};
}  // namespace THRUST_300001_SM_750_NS
}  // namespace vendor

namespace hone::test {
namespace {

using ::testing::AllOf;

class Deduction : public BindingTest {
 protected:
  template <class... Args>
  [[nodiscard]] static std::string chosen(const Kernel& kernel, const Args&... args) {
    return kernel.tune(threads(0), args...).kernel;
  }
};

constexpr const char* increments = R"(
  template <class T, class Index>
  __global__ void increment(T* data, Index n) {
    const Index i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += 1;
  })";

TEST_F(Deduction, TemplateIsLaunchedAndTunedByItsBareNameAndKeptForARunWithNoCompiler) {
  settings.mode = Mode::tune;
  const Buffer<float> data(ramp(n));
  const auto run = [&] {
    const Kernel increment = from_source(increments).kernel("increment");
    increment.launch(threads(n), data, n);
    increment.launch(threads(n), span(data.data(), n), n);
    EXPECT_EQ(only_choice().kernel, "increment<float, int>");
    return only_choice().outcome;
  };
  EXPECT_EQ(run(), Outcome::tuned);
  settings.nvrtc = directory.path() / "nothing";
  restart();
  EXPECT_EQ(run(), Outcome::cached);
  EXPECT_EQ(data.read(), ramp(n, 5));
}

TEST_F(Deduction, RetuneReachesInstancesPresentAndFuture) {
  settings.mode = Mode::tune;
  const Buffer<float> data(ramp(n));
  const auto outcome = [&](const Kernel& kernel) {
    return kernel.tune(threads(n), data, n).outcome;
  };
  EXPECT_EQ(outcome(from_source(increments).kernel("increment")), Outcome::tuned);
  const Kernel later = from_source(increments).kernel("increment");
  later.retune();
  EXPECT_EQ(outcome(later), Outcome::tuned);
  later.retune();
  (void)outcome(later);
  EXPECT_EQ(choices().size(), 3);
}

TEST_F(Deduction, FollowsTheRulesOfTheLanguage) {
  const Program program = from_source(R"(
    struct Particle { float mass; };
    template <class... Terms> __global__ void add(float*, Terms...) {}
    template <int N, class T> __global__ void tiled(const T*, int = N) {}
    namespace { template <class T> __global__ void hidden(T, void*) {} }
    template <class I = int, int N = 2> __global__ void twice(I) {}
    __global__ void fill(float*, int) {}
    __global__ void fill(double*, int) {})");
  auto* const floats = pointer_to<float>();
  EXPECT_EQ(chosen(program.kernel("add"), floats, 1.0F, 2, 3.0), "add<float, int, double>");
  EXPECT_EQ(chosen(program.kernel("add"), floats), "add<>");
  EXPECT_EQ(chosen(program.kernel("tiled<4>"), pointer_to<Particle>()), "tiled<4, Particle>");
  EXPECT_EQ(chosen(program.kernel("twice"), 1L), "twice<long, 2>");
  EXPECT_EQ(chosen(program.kernel("hidden"), std::uint64_t{1}, nullptr), "hidden<unsigned long>");
  EXPECT_EQ(chosen(program.kernel("fill"), pointer_to<double>(), 'a'),
            "(void(*)(double*, int))fill");
}

TEST_F(Deduction, ArgumentsComeBeforeATemplatesDefaults) {
  const Program program = from_source(R"(
    namespace ns { template <int N, class T = float> __global__ void k(T by) {} }
    template <class T = int>
    __global__ void bare(T*, T) {})");
  const Kernel partly = program.kernel("ns::k<4>");
  EXPECT_EQ(partly.signature().at(0).type, "float");
  EXPECT_EQ(chosen(partly, 0.1F), "ns::k<4>");
  EXPECT_EQ(chosen(partly, 0.1), "ns::k<4, double>");
  EXPECT_EQ(chosen(program.kernel("ns::k<4, float>"), 0.1), "ns::k<4, float>");
  EXPECT_EQ(chosen(program.kernel("(void(*)(double))ns::k<4>"), 0.1F), "(void(*)(double))ns::k<4>");
  EXPECT_EQ(chosen(program.kernel("bare<>"), pointer_to<int>(), 1L), "bare<>");
  EXPECT_EQ(chosen(program.kernel("bare"), pointer_to<long>(), 1L), "bare<long>");
}

TEST_F(Deduction, LooksThroughANamespaceThatNamesTheArchitecture) {
  const Program program = from_source(R"(
    namespace vendor { inline namespace THRUST_300001_SM_900_NS { struct Number {}; } }
    template <class T> __global__ void k(T) {})");
  EXPECT_EQ(chosen(program.kernel("k"), vendor::Number()), "k<vendor::Number>");
}

TEST_F(Deduction, LeavesAUserParameterFreeToVary) {
  const Kernel tiled = from_source("template <int N, class T> __global__ void tiled(T*) {}")
                           .kernel("tiled<TILE>", {.parameters = {{"TILE", {8, 16}}}});
  EXPECT_EQ(chosen(tiled, pointer_to<float>()), "(void(*)(float*))tiled<TILE>");
}

TEST_F(Deduction, ThatFailsNamesTheTypesAndTheWayOut) {
  const Kernel increment = from_source(increments).kernel("increment");
  EXPECT_THAT(objection(increment, 1.0, 2),
              AllOf(HasSubstr("increment cannot be launched with (double, int)"),
                    HasSubstr("Give the template's arguments")));
  EXPECT_THROW((void)increment.signature(), CompileError);
  EXPECT_THROW((void)chosen(increment, std::vector{Argument(1)}), CompileError);
}

TEST_F(Deduction, ClassWithACopyConstructorGoesByItsBytesOnlyForItsOwnType) {
  const Buffer<float> data(ramp(n));
  const Kernel affine = from_source(R"(
    template <int Kind> struct Copied {
      __host__ __device__ Copied(const Copied& other) : gain(other.gain), offset(other.offset) {}
      float gain;
      int offset;
    };
    __global__ void affine(float* out, const float* in, int n, Copied<0> map) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) out[i] = map.gain * in[i] + map.offset;
    })")
                            .kernel("affine");
  affine.launch(threads(n), data, data, n, Copied<0>(3, 2));
  affine.launch(threads(n), data, data, n, Copied<0>(1, 0));
  EXPECT_THAT(
      error_of<ArgumentError>([&] { affine.launch(threads(n), data, data, n, Copied<1>(3, 2)); }),
      HasSubstr("convert it to that very type"));
  EXPECT_EQ(data.read(), ramp(n, 5, 3));
}

}  // namespace
}  // namespace hone::test
