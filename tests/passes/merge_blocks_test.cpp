#include <gmock/gmock.h>

#include "passes/specimen.hpp"

namespace hone::test {
namespace {

constexpr const char* pooling = R"(
    __shared__ unsigned pool[64];
    const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
)";

Turns turns_for(const std::string& body) {
  return Specimen(pooling + body, {4, 64}).traits().turns;
}

TEST(MergeBlocks, TakesBarriersThatAllThreadsReachOrNone) {
  EXPECT_EQ(turns_for(R"(
      if (blockIdx.x >= n || b[blockIdx.x] == 0) return;
      pool[t] = i < n ? b[i] : 0;
      for (int half = blockDim.x / 2; half != 0; half /= 2) {
        __syncthreads();
        if (t < half) pool[t] += pool[t + half];
      }
      if (t != 0) return;
      sums[blockIdx.x] = pool[0];)"),
            Turns::any);
}

// Each would leave a thread that is done waiting at another barrier than the rest.
TEST(MergeBlocks, RefusesABarrierThatSomeThreadsHaveLeft) {
  for (const std::string leaving :
       {"if (i >= n) return;", "if (t >= 32) return;", "if (threadIdx.y == 1) return;",
        "if (t == 3) { bytes[0] = 1; if (b[0] == 0) return; }",
        "int s = 0; while (b[i + s] != 0) ++s; if (s > n) return;",
        "if (helper(1, t) > 1) return;"}) {
    EXPECT_EQ(turns_for(leaving + "pool[t] = i; __syncthreads(); sums[i] = pool[t ^ 1];"),
              Turns::none)
        << leaving;
  }
}

TEST(MergeBlocks, ShuffleMustBeReachedByWholeWarps) {
  const auto under = [](const std::string& condition) {
    return turns_for("if (" + condition + ") sums[i] = __shfl_xor_sync(~0U, b[i], 1);");
  };
  EXPECT_EQ(under("blockIdx.x < n"), Turns::any);
  for (const char* condition : {"t < 32", "t / 32 == n", "threadIdx.y == 0"}) {
    EXPECT_EQ(under(condition), Turns::whole_warps) << condition;
  }
  for (const char* condition : {"t < 48", "t / 16 == n", "i < n"}) {
    EXPECT_EQ(under(condition), Turns::none) << condition;
  }
}

TEST(MergeBlocks, BlocksThatDoNotDivideAllRunOnceWithTheirOwnSharedMemory) {
  const Specimen specimen(std::string(pooling) + R"(
      pool[t] = b[i] + gridDim.x; __syncthreads();
      if (t % 3 == 0) return;
      sums[i] += pool[63 - t];)",
                          {7, 64});
  const Specimen::Rewritten merged = specimen.rewritten("-merge-blocks=3");
  EXPECT_EQ(merged.geometry.grid, Dim(3));
  EXPECT_EQ(specimen.emulated(merged), specimen.emulated(specimen.rewritten("")));
  EXPECT_FALSE(specimen.assembled(merged).code.empty());
}

TEST(MergeBlocks, PinIsIgnoredWhereARowIsNotOfWholeWarps) {
  const Specimen specimen(
      "if (threadIdx.y == 0) sums[0] = __shfl_xor_sync(~0U, n + b[threadIdx.x], 1);", {4, {16, 4}});
  EXPECT_THAT(specimen.rewritten("-merge-blocks=2").warnings,
              testing::ElementsAre(testing::HasSubstr("blocks are not merged")));
}

}  // namespace
}  // namespace hone::test
