#include <gmock/gmock.h>

#include "bench/measure.hpp"
#include "common/environment.hpp"

namespace hone::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

using Benchmark = DeviceTest;

bench::Result measure_saxpy(const std::string& directory, const TempDir& cache) {
  const Service service(
      {.flags = "-rest=baseline -ftz=auto -block=auto", .cache_dirs = {cache.path()}});
  return bench::measure(service, directory, "saxpy", workloads::Size::small);
}

TEST_F(Benchmark, TunesOnceAndThenReportsTheCache) {
  const TempDir cache;
  const bench::Result first = measure_saxpy(source_path("kernels_src"), cache);
  EXPECT_EQ(first.mismatch, std::nullopt);
  EXPECT_EQ(first.report.outcome, Outcome::tuned);
  EXPECT_GT(first.report.timed, 1);

  const bench::Result second = measure_saxpy(source_path("kernels_src"), cache);
  EXPECT_EQ(second.mismatch, std::nullopt);
  EXPECT_EQ(second.report.outcome, Outcome::cached);
  EXPECT_EQ(second.report.winner.time_us, first.report.winner.time_us);
}

TEST_F(Benchmark, ReportsAKernelThatComputesSomethingElse) {
  // The stand-in runs its own saxpy whatever the source says, so a rule makes that one wrong.
  const ScopedVariable rules("STANDIN_RULES", "saxpy: -> error=1e-3");
  const TempDir directory;
  directory.write("saxpy.cu", R"(
      __global__ void saxpy(int n, float a, const float* x, float* y) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] = a * x[i] - y[i];
      })");
  EXPECT_THAT(measure_saxpy(directory.path(), TempDir()).mismatch, Optional(HasSubstr("y[0]")));
}

}  // namespace
}  // namespace hone::test
