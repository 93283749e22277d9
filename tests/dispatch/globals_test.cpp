#include <array>
#include <limits>

#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;

using Globals = LaunchTest;
using Weights = std::array<float, 4>;

template <class T>
T get(const Program& program, const std::string& name) {
  T value{};
  program.get_global(name, &value, sizeof value);
  return value;
}

template <class T>
void set(const Program& program, const std::string& name, const T& value) {
  program.set_global(name, &value, sizeof value);
}

/// The first four outputs, on inputs of 1.
Weights weights_seen_by(const Kernel& weigh, int count) {
  const Buffer<float> in(ramp(count, 1, 0));
  const Buffer<float> out(count);
  weigh.launch(threads(count), out, in, count);
  const std::vector<float> values = out.read();
  return {values[0], values[1], values[2], values[3]};
}

TEST_F(Globals, StartAsTheSourceHasThem) {
  EXPECT_THAT(get<Weights>(program("weigh"), "weights"), ElementsAre(1, 2, 3, 4));
}

TEST_F(Globals, AreFoundByAnyNameThatTheLanguageTakes) {
  settings.nvcc = "none";  // which would be asked about each wrong name too
  const Program named = from_source(R"(
    namespace outer { inline namespace v2 { __constant__ int a = 1; } }
    namespace alias = outer;
    namespace used { __device__ int b[2] = {2, 9}; }
    using namespace used;
    using Real = unsigned;
    template <class T, int N> __device__ T c = N;
    __device__ int2 pair = {4, 5};
    #define SECOND pair.y
    __global__ void k(int* out) { *out = outer::a + b[*out] + c<Real, 3> + pair.x; })");
  for (const auto& [name, value] : {std::pair("::alias::a", 1), {"b", 2}, {"c<Real,1+2>", 3}}) {
    EXPECT_EQ(get<int>(named, name), value) << name;
  }
  set(named, "outer :: a", 7);
  EXPECT_EQ(get<int>(named, "outer::v2::a"), 7);
  for (const char* name : {"b[0]", "pair.x", "SECOND", "*b", "k", "a"}) {
    EXPECT_THAT(error_of<CompileError>([&] { get<int>(named, name); }),
                HasSubstr("Its globals are: c<unsigned int, 3>, outer::v2::a, pair, used::b"));
  }
}

TEST_F(Globals, SetValuesReachTheTrialsAndTheWinner) {
  const Program weighing = program("weigh");
  const Kernel weigh = weighing.kernel("weigh", {.flags = "-ftz=auto"});
  // With any other weights, the trials' results would vary.
  constexpr float infinity = std::numeric_limits<float>::infinity();
  set(weighing, "weights", Weights{infinity, infinity, infinity, infinity});
  EXPECT_THAT(weights_seen_by(weigh, n), testing::Each(infinity));
  EXPECT_THAT(only_choice().reason, HasSubstr("one value everywhere"));

  set(weighing, "weights", Weights{5, 6, 7, 8});
  EXPECT_THAT(weights_seen_by(weigh, n), ElementsAre(5, 6, 7, 8));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned);
  set(weighing, "weights", 9.0F);
  EXPECT_THAT(weights_seen_by(weigh, n), ElementsAre(9, 6, 7, 8));
}

TEST_F(Globals, SetValuesReachEveryVariantPresentAndFuture) {
  settings.mode = Mode::baseline;
  const Program weighing = program("weigh");
  set(weighing, "weights", std::array{5.0F, 6.0F});
  const Kernel early = weighing.kernel("weigh");
  EXPECT_THAT(weights_seen_by(early, 4), ElementsAre(5, 6, 3, 4));
  set(weighing, "weights", 7.0F);
  const Kernel late = weighing.kernel("weigh", {.flags = "-ftz=true"});
  EXPECT_THAT(weights_seen_by(late, 4), ElementsAre(7, 6, 3, 4));
  EXPECT_THAT(weights_seen_by(early, 4), ElementsAre(7, 6, 3, 4));
  EXPECT_THAT(get<Weights>(weighing, "weights"), ElementsAre(7, 6, 3, 4));
  EXPECT_THAT(weights_seen_by(kernel("weigh"), 4), ElementsAre(1, 2, 3, 4));
}

TEST_F(Globals, SetValuesKeepTheStreamsOrder) {
  settings.mode = Mode::baseline;
  const Program weighing = program("weigh");
  const Kernel weigh = weighing.kernel("weigh");
  const Buffer<float> in(ramp(1));
  const Buffer<float> out(n);
  const OwnStream stream;
  for (int i = 0; i < n; ++i) {
    const auto weight = static_cast<float>(i + 1);
    weighing.set_global("weights", &weight, sizeof weight, stream.get());
    weigh.launch(threads(1).stream(stream.get()), out.data() + i, in, 1);
  }
  EXPECT_EQ(out.read(), ramp(n));
}

TEST_F(Globals, KernelThatWritesOneCountsExactlyOneLaunch) {
  settings.flags = search_only({"ftz", "block"});
  const Program counting = program("counted_scale");
  const Buffer<float> data(ramp(n));
  set(counting, "launches", 10U);
  counting.kernel("counted_scale").launch(threads(n), data, data, n);
  EXPECT_EQ(get<unsigned>(counting, "launches"), 11U);
  EXPECT_EQ(data.read(), ramp(n, 2, 2));
  EXPECT_EQ(only_choice().trials.size(), 6U);
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << to_string(only_choice());
}

TEST_F(Globals, WrittenOnesAreSharedByKernelsInDifferentModules) {
  const Program counting = from_source(R"(
    __constant__ float factor = 2.0f;
    __device__ unsigned launches;
    template <int Tag> __global__ void counted_scale(float* out, const float* in, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) out[i] = factor * in[i];
      if (i == 0) atomicAdd(&launches, 1u);
    })");
  const Kernel first = counting.kernel("counted_scale<1>");
  const Kernel second = counting.kernel("counted_scale<2>");
  const Buffer<float> data(ramp(n));
  EXPECT_EQ(get<unsigned>(counting, "launches"), 0U);
  for (const Kernel& next : {first, second, second, first}) {
    next.launch(threads(n), data, data, n);
  }
  EXPECT_EQ(get<unsigned>(counting, "launches"), 4U);
  set(counting, "launches", 100U);
  second.launch(threads(n), data, data, n);
  EXPECT_EQ(get<unsigned>(counting, "launches"), 101U);
  EXPECT_EQ(data.read(), ramp(n, 32, 32));
}

TEST_F(Globals, BadNamesAndSizesAreRefused) {
  const Program counting = program("counted_scale");
  EXPECT_THAT(error_of<CompileError>([&] { set(counting, "fcator", 1.0F); }),
              AllOf(HasSubstr("has no global 'fcator'"), HasSubstr("factor, launches")));
  EXPECT_EQ(error_of<ArgumentError>([&] { set(counting, "factor", 1.0); }),
            "factor: asked for 8 bytes, but it has 4");
  EXPECT_THROW(get<double>(counting, "factor"), ArgumentError);
  EXPECT_THROW(counting.set_global("factor", nullptr, 4), ArgumentError);
  EXPECT_EQ(get<float>(counting, "factor"), 2);
}

TEST_F(Globals, EachContextHasItsOwn) {
  settings.mode = Mode::baseline;
  const Program weighing = program("weigh");
  const Kernel weigh = weighing.kernel("weigh");
  set(weighing, "weights", 9.0F);
  void* primary = nullptr;
  void* own = nullptr;
  call_driver("cuCtxGetCurrent", &primary);
  call_driver("cuCtxCreate", &own, 0U, 0);
  EXPECT_THAT(weights_seen_by(weigh, 4), ElementsAre(1, 2, 3, 4));
  call_driver("cuCtxDestroy", own);
  call_driver("cuCtxSetCurrent", primary);
  EXPECT_THAT(weights_seen_by(weigh, 4), ElementsAre(9, 2, 3, 4));
}

}  // namespace
}  // namespace hone::test
