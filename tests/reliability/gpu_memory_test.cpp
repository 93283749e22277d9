#include <cuda.h>

#include "reliability/fixture.hpp"

// Kinds of memory that the stand-in does not have.
namespace hone::test {
namespace {

class RealMemory : public ReliabilityTest {
 protected:
  static constexpr std::size_t page = std::size_t{2} << 20U;

  static void write(CUdeviceptr to, const std::vector<float>& values) {
    call_driver("cuMemcpyHtoD", to, values.data(), values.size() * sizeof(float));
    call_driver("cuCtxSynchronize");
  }
  static std::vector<float> read(CUdeviceptr from, int count) {
    std::vector<float> values(count);
    call_driver("cuCtxSynchronize");
    call_driver("cuMemcpyDtoH", values.data(), from, values.size() * sizeof(float));
    return values;
  }
  void expect_tuned(CUdeviceptr data, int count, Stream stream) {
    write(data, ramp(count));
    kernel("increment").launch(threads(count).stream(stream), data, count);
    EXPECT_TRUE(read(data, count) == ramp(count, 2));
    EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
  }
};

TEST_F(RealMemory, StreamOrderedAllocationIsTuned) {
  const Buffer<float> makes_the_context(1);
  const OwnStream stream;
  CUdeviceptr before = 0;
  CUdeviceptr data = 0;
  call_driver("cuMemAllocAsync", &before, std::size_t{100}, stream.get());
  call_driver("cuMemAllocAsync", &data, n * sizeof(float), stream.get());
  call_driver("cuCtxSynchronize");
  expect_tuned(data, n, stream.get());
  call_driver("cuMemFree", before);
  call_driver("cuMemFree", data);
}

TEST_F(RealMemory, ArrayOverSeveralMappingsIsTunedWhole) {
  const Buffer<float> makes_the_context(1);
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr data = 0;
  call_driver("cuMemAddressReserve", &data, 8 * page, std::size_t{0}, CUdeviceptr{0}, 0ULL);
  for (std::size_t i = 0; i < 3; ++i) {
    CUmemGenericAllocationHandle block = 0;
    call_driver("cuMemCreate", &block, page, &properties, 0ULL);
    call_driver("cuMemMap", data + i * page, page, std::size_t{0}, block, 0ULL);
    call_driver("cuMemRelease", block);
  }
  call_driver("cuMemSetAccess", data, 3 * page, &access, std::size_t{1});
  expect_tuned(data, 3 * page / sizeof(float), nullptr);
  call_driver("cuMemUnmap", data, 3 * page);
}

TEST_F(RealMemory, RegisteredHostMemoryIsTuned) {
  const Buffer<float> makes_the_context(1);
  constexpr int count = 1 << 20;
  std::vector<float> data = ramp(count);
  call_driver("cuMemHostRegister", data.data(), count * sizeof(float), 0U);
  kernel("increment").launch(threads(count), data.data(), count);
  call_driver("cuCtxSynchronize");
  call_driver("cuMemHostUnregister", data.data());
  EXPECT_TRUE(data == ramp(count, 2));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
}

TEST_F(RealMemory, PinnedMemoryIsTimedAcrossTheBus) {
  constexpr int count = 1 << 22;
  const Buffer<float> on_the_gpu(count);
  float* pinned = nullptr;
  call_driver("cuMemHostAlloc", &pinned, count * sizeof(float), 0U);
  std::ranges::copy(ramp(count), pinned);
  settings.mode = Mode::retune;
  const double near_us =
      kernel("increment").tune(threads(count), on_the_gpu, count).baseline.time_us.value();
  restart();
  EXPECT_GT(kernel("increment").tune(threads(count), pinned, count).baseline.time_us.value(),
            3 * near_us);
  call_driver("cuMemFreeHost", pinned);
}

TEST_F(RealMemory, GlobalsAreOneAcrossKernelsAndVariants) {
  settings.flags = search_only({"prec-div", "block"});
  const Program two = from_source(R"(
    __constant__ float divisor;
    __constant__ float* target;
    __global__ void divide(int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) target[i] /= divisor;
    }
    __global__ void add(int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) target[i] += divisor;
    })");
  const Buffer<float> data(ramp(n, 8, 8));
  float* const target = data.data();
  two.set_global("target", static_cast<const void*>(&target), sizeof target);
  for (const float divisor : {2.0F, 4.0F}) {
    two.set_global("divisor", &divisor, sizeof divisor);
    two.kernel("divide").launch(threads(n), n);
    two.kernel("add").launch(threads(n), n);
  }
  EXPECT_EQ(data.read(), ramp(n, 5.5F));
  for (const Report& report : choices()) {
    EXPECT_EQ(report.outcome, Outcome::tuned) << report.reason;
  }
}

}  // namespace
}  // namespace hone::test
