// What a launch asks of the driver and the context, beside its grid and its arguments.
#include <cuda.h>

#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;

class Attributes : public LaunchTest {
 protected:
  Attributes() { settings.flags = search_only({"fold"}); }

  /// The stand-in runs its own increment in place of this text, which decides only the code.
  [[nodiscard]] Kernel increment_that(const std::string& body, const std::string& before = "") {
    return from_source(before + "\n__global__ void increment(float* data, int n) {" + body + "}")
        .kernel("increment");
  }

  [[nodiscard]] std::string refusal(const Kernel& launched, const Shape& shape) {
    return error_of<ArgumentError>([&] { launched.launch(shape, nullptr, 0); });
  }
};

TEST_F(Attributes, ReachTheDriverInTrialsAndInEveryLaunch) {
  const ScopedVariable rules("STANDIN_RULES",
                             "increment: !cooperative -> refuse; increment: cluster!=2 -> refuse");
  const Kernel increment = kernel("increment");
  const Buffer<float> data(ramp(n));
  for (int i = 0; i < 3; ++i) {
    increment.launch(grid(4, 256).cooperative().cluster(2), data, n);
  }
  EXPECT_EQ(data.read(), ramp(n, 4));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 2) << only_choice().reason;
  EXPECT_EQ(only_choice().problem, "2^2 blocks of 256 in clusters of 2, cooperative");
  EXPECT_THROW(increment.launch(grid(4, 256).cluster(2), data, n), DriverError);
  EXPECT_THROW(increment.launch(grid(4, 256).cooperative(), data, n), DriverError);
}

TEST_F(Attributes, ClusterOfSixteenNeedsNoOptIn) {
  const Buffer<float> data(ramp(n));
  kernel("increment").launch(grid(16, 64).cluster(16), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
}

TEST_F(Attributes, KeepTheGridAndTheOrderOfLaunchesEvenAgainstPins) {
  settings.flags = "-rest=baseline -remap=128 -coarsen=2 -zigzag -overlap";
  const Buffer<float> data(ramp(n));
  const Report report = kernel("increment").tune(grid(4, 256).cooperative(), data, n);
  EXPECT_THAT(report.winner.flags, AllOf(HasSubstr("-remap=none"), HasSubstr("-coarsen=1"),
                                         HasSubstr("-zigzag=false"), HasSubstr("-overlap=false")));
}

TEST_F(Attributes, WinnerThatNoLongerFitsTheGpuGivesWayToTheBaseline) {
  // With 128 registers the two multiprocessors hold 4 blocks, and with 32 they hold 16.
  const Kernel increment = from_source(R"(__global__ void increment(float* data, int n) {
          float held[HELD];
          for (float& one : held) one = *(volatile float*)data;
          for (float one : held) *(volatile float*)data = one;
        })")
                               .kernel("increment", {.flags = "-rest=baseline -DHELD=auto",
                                                     .parameters = {{"HELD", {1, 64, 200}}}});
  const ScopedVariable rules("STANDIN_RULES", "increment: registers>32 -> time*0.5");
  const Buffer<float> data(ramp(n));
  const Report report = increment.tune(grid(5, 256).cooperative(), data, n);
  EXPECT_THAT(report.winner.flags, HasSubstr("-DHELD=64"));
  EXPECT_EQ(trial_with(report, "-DHELD=200").status, Status::cannot_launch);
  EXPECT_THAT(increment.tune(grid(8, 256).cooperative(), data, n).winner.flags,
              HasSubstr("-DHELD=1"));
  increment.launch(grid(8, 256).cooperative(), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
}

TEST_F(Attributes, CooperativeLaunchThatIsTooLargeIsRefusedWithTheLimit) {
  const Kernel increment = kernel("increment");
  const std::string why = "all its 7 blocks at once, but the GPU holds only 6 of them";
  EXPECT_THAT(refusal(increment, grid(7, 640).cooperative()), HasSubstr(why));
  const Buffer<float> data(ramp(n));
  increment.launch(grid(6, 640).cooperative(), data, n);
  EXPECT_THAT(refusal(increment, grid(7, 640).cooperative()), HasSubstr(why));
}

TEST_F(Attributes, ThatDoNotFitTheShapeOrTheKernelAreRefused) {
  const Kernel increment = kernel("increment");
  EXPECT_THAT(refusal(increment, threads(n).cooperative()), HasSubstr("go with grid()"));
  EXPECT_THAT(refusal(increment, grid({4, 3}, 32).cluster({2, 2})),
              HasSubstr("4x3 blocks does not divide into clusters of 2x2"));
  for (const Dim size : {Dim(0), Dim(-2), Dim(258), Dim(2, 0), Dim(8, 4)}) {
    EXPECT_THAT(refusal(increment, grid({1024, 8}, 32).cluster(size)), HasSubstr("1 to 16 blocks"));
  }
  const Kernel paired =
      from_source("__global__ void __cluster_dims__(2) k(float*, int) {}").kernel("k");
  EXPECT_THAT(refusal(paired, grid(8, 32).cluster(4)), HasSubstr("a cluster 2 blocks"));
}

TEST_F(Attributes, TrialsHaveTheApplicationsStackAndHeap) {
  const Buffer<float> data(ramp(n));
  call_driver("cuCtxSetLimit", CU_LIMIT_STACK_SIZE, std::size_t{8192});
  call_driver("cuCtxSetLimit", CU_LIMIT_MALLOC_HEAP_SIZE, std::size_t{1} << 26U);
  const ScopedVariable rules("STANDIN_RULES",
                             "increment: stack!=8192 -> trap; increment: heap!=67108864 -> trap");
  const Kernel deep = increment_that("data[2] = descend(n); *(void**)data = malloc(n);", R"(
      __device__ __noinline__ float descend(int n) { return n < 2 ? n : descend(n - 1) / descend(n - 2); })");
  const Report report = deep.tune(grid(4, 256), data, n);
  EXPECT_EQ(report.outcome, Outcome::tuned) << report.reason;

  settings.max_memory = std::size_t{1} << 25U;
  restart();
  EXPECT_THAT(increment_that("*(void**)data = malloc(n);").tune(grid(4, 256), data, n).reason,
              HasSubstr("HONE_MAX_MEMORY"));
  call_driver("cuCtxSetLimit", CU_LIMIT_STACK_SIZE, std::size_t{1024});
  call_driver("cuCtxSetLimit", CU_LIMIT_MALLOC_HEAP_SIZE, std::size_t{8} << 20U);
}

}  // namespace
}  // namespace hone::test
