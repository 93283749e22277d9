#include <cuda.h>

#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

class AttributesOnGpu : public LaunchTest {
 protected:
  AttributesOnGpu() { settings.flags = ""; }
};

TEST_F(AttributesOnGpu, GridSyncIsTunedAndSeesEveryBlock) {
  const Kernel reverse = from_source(R"(
    #include <cooperative_groups.h>
    __global__ void reverse(float* x, float* y, int n) {
      const auto grid = cooperative_groups::this_grid();
      const int i = grid.thread_rank();
      if (i < n) y[i] = 2 * x[i];
      grid.sync();
      if (i < n) x[i] = y[n - 1 - i];
    })")
                             .kernel("reverse");
  const Buffer<float> x(ramp(n));
  const Buffer<float> y(n);
  reverse.launch(grid(8, 128).cooperative(), x, y, n);
  EXPECT_EQ(x.read(), ramp(n, 2 * n, -2));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned) << only_choice().reason;
  EXPECT_THROW(reverse.launch(grid(1 << 20, 128).cooperative(), x, y, n), ArgumentError);
}

TEST_F(AttributesOnGpu, ClusterSizeComesFromTheLaunch) {
  const Buffer<unsigned> ranks(8);
  const Kernel plain =
      from_source("__global__ void k() {}").kernel("k", {.flags = "-rest=baseline"});
  if (const std::string arch = plain.tune(grid(1, 1)).arch; std::stoi(arch.substr(3)) < 90) {
    GTEST_SKIP() << arch << " has no clusters";
  }
  const Kernel rank = from_source(R"(
    #include <cooperative_groups.h>
    __global__ void rank(unsigned* out) {
      out[blockIdx.x] = cooperative_groups::this_cluster().block_rank();
    })")
                          .kernel("rank");
  rank.launch(grid(8, 1).cluster(4), ranks);
  EXPECT_THAT(ranks.read(), testing::ElementsAre(0, 1, 2, 3, 0, 1, 2, 3));
  rank.launch(grid(8, 1).cluster(2), ranks);
  EXPECT_THAT(ranks.read(), testing::ElementsAre(0, 1, 0, 1, 0, 1, 0, 1));
}

TEST_F(AttributesOnGpu, DeepRecursionIsTunedUnderTheApplicationsStack) {
  const Buffer<float> out(32);
  call_driver("cuCtxSetLimit", CU_LIMIT_STACK_SIZE, std::size_t{8192});
  from_source(R"(
    __device__ __noinline__ float descend(int depth) {
      volatile float pad[16];
      pad[depth % 16] = 1;
      return depth == 0 ? 0 : descend(depth - 1) + pad[depth % 16];
    }
    __global__ void deep(float* out, int depth) { out[threadIdx.x] = descend(depth) + threadIdx.x; })")
      .kernel("deep")
      .launch(grid(1, 32), out, 40);
  EXPECT_EQ(out.read(), ramp(32, 40));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned) << only_choice().reason;
  call_driver("cuCtxSetLimit", CU_LIMIT_STACK_SIZE, std::size_t{1024});
}

}  // namespace
}  // namespace hone::test
