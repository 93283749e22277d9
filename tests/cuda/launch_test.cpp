#include <numeric>
#include <thread>

#include "cuda/driver_fixture.hpp"

namespace hone::test {
namespace {

using LaunchContract = DriverTest;

Floats ramp(std::size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

TEST_F(LaunchContract, EveryThreadOfATwoDimensionalGridRuns) {
  constexpr int nx = 19;
  constexpr int ny = 7;
  const CUdeviceptr out = on_device(Floats(std::size_t{nx} * ny, -1));
  const LoadedKernel stencil = load_test_kernel("stencil2d");
  ok(stencil.launch({.grid = 3, .block = 8, .grid_y = 2, .block_y = 4}, out,
                    on_device(ramp(std::size_t{nx} * ny)), nx, ny));
  const Floats result = download(out, std::size_t{nx} * ny);
  for (int i = 0; i < nx * ny; ++i) {
    const bool inner = i % nx > 0 && i % nx < nx - 1 && i / nx > 0 && i / nx < ny - 1;
    ASSERT_EQ(result[i], static_cast<float>(inner ? i : -1));
  }
}

TEST_F(LaunchContract, BarrierOrdersDynamicSharedMemory) {
  constexpr int n = 2500;
  const CUdeviceptr out = allocate(n * sizeof(float));
  const LoadedKernel kernel = load_test_kernel("shared_double");
  ok(kernel.launch({.grid = 3, .block = 1024, .shared_bytes = 4096}, out, on_device(ramp(n)), n));
  const Floats result = download(out, n);
  for (int i = 0; i < n; ++i) {
    ASSERT_EQ(result[i], static_cast<float>(2 * i));
  }
}

TEST_F(LaunchContract, ShufflesStayInsideTheirWarp) {
  const CUdeviceptr sums = allocate(2 * sizeof(float));
  const LoadedKernel kernel = load_test_kernel("block_sums");
  ok(kernel.launch({.grid = 2, .block = 96}, sums, on_device(ramp(100)), 100));
  EXPECT_EQ(download(sums, 2), (Floats{95 * 48, 96 + 97 + 98 + 99}));
}

TEST_F(LaunchContract, ShapeBeyondTheLimitsIsRefusedAndHarmsNothing) {
  const LoadedKernel increment = load_test_kernel("increment");
  const CUdeviceptr data = on_device({0});
  EXPECT_EQ(increment.launch({.grid = 0}, data, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(increment.launch({.grid_y = 65536}, data, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_NE(increment.launch({.block = 64, .block_y = 32}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(increment.launch({.block = 1024}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(download(data, 1), Floats{1});
}

TEST_F(LaunchContract, LaunchBoundsLimitTheBlock) {
  std::string source = test_kernel_source("increment");
  source.insert(source.find("increment("), "__launch_bounds__(128) ");
  const LoadedKernel bounded(compile(source), "increment");
  const CUdeviceptr data = on_device({0});
  EXPECT_EQ(bounded.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 128);
  EXPECT_NE(bounded.launch({.block = 160}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(bounded.launch({.block = 128}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(download(data, 1), Floats{1});
}

TEST_F(LaunchContract, RegistersLimitTheBlock) {
  const std::string source = R"(
    __global__ void hungry(volatile float* data) {
      float held[160];
      #pragma unroll
      for (int i = 0; i < 160; ++i) held[i] = data[i];
      #pragma unroll
      for (int i = 0; i < 160; ++i) data[i] = held[159 - i];
    })";
  const LoadedKernel hungry(compile(source, {"-maxrregcount=128"}), "hungry");
  ASSERT_GT(hungry.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), 120);
  ASSERT_LE(hungry.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), 128);
  EXPECT_GT(hungry.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES), 0);
  EXPECT_EQ(hungry.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 512);
  EXPECT_EQ(hungry.launch({.block = 1024}, allocate(1024)), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
}

TEST_F(LaunchContract, SharedMemoryOver48KibNeedsTheOptInAndCountsTheStaticPart) {
  constexpr auto opt_in = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  const LoadedKernel kernel = load_test_kernel("block_sums");
  const CUdeviceptr data = on_device({1});
  const auto launch = [&](unsigned bytes) {
    return kernel.launch({.block = 32, .shared_bytes = bytes}, data, data, 1);
  };
  EXPECT_EQ(launch(47 * 1024), CUDA_SUCCESS);
  EXPECT_NE(launch(48 * 1024), CUDA_SUCCESS);
  ASSERT_EQ(cu().function_set_attribute(kernel.function(), opt_in, 48 * 1024), CUDA_SUCCESS);
  EXPECT_EQ(launch(48 * 1024), CUDA_SUCCESS);
  const int most = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  EXPECT_EQ(cu().function_set_attribute(kernel.function(), opt_in, most), CUDA_ERROR_INVALID_VALUE);
  const int rest = most - kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  EXPECT_EQ(cu().function_set_attribute(kernel.function(), opt_in, rest), CUDA_SUCCESS);
  EXPECT_EQ(launch(rest), CUDA_SUCCESS);
  EXPECT_EQ(cu().context_synchronize(), CUDA_SUCCESS);
}

TEST_F(LaunchContract, FunctionDoesNotLaunchInAnotherContext) {
  const LoadedKernel increment = load_test_kernel("increment");
  CUcontext other = nullptr;
  ok(extra_driver().context_create(&other, 0, 0));
  EXPECT_NE(increment.launch({}, CUdeviceptr{0}, 0), CUDA_SUCCESS);
  ok(extra_driver().context_destroy(other));
}

TEST_F(LaunchContract, ThreadsMayLaunchAtOnce) {
  const LoadedKernel increment = load_test_kernel("increment");
  const CUdeviceptr data = on_device({0});
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        use_primary_context();
        for (int i = 0; i < 100; ++i) {
          EXPECT_EQ(increment.launch({}, data, 1), CUDA_SUCCESS);
        }
      });
    }
  }
  EXPECT_EQ(download(data, 1), Floats{400});
}

}  // namespace
}  // namespace hone::test
