#include <algorithm>
#include <cstdint>

#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

using Memory = LaunchTest;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct Arrays {
  float* out;
  const float* in;
  float factor;
};

unsigned high_half(const float* pointer) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer) >> 32U);
}
unsigned low_half(const float* pointer) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer));
}

TEST_F(Memory, PointersInAStructAreFollowed) {
  const Buffer<float> data(ramp(n));
  kernel("struct_scale").launch(threads(n), Arrays{data.data(), data.data(), 3}, n);
  EXPECT_EQ(data.read(), ramp(n, 3, 3));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
}

TEST_F(Memory, PointersInADeviceTableAreFollowed) {
  const Buffer<float> data(ramp(n));
  const Buffer<float*> table(std::vector{data.data(), data.data()});
  kernel("indirect").launch(threads(n), table, n);
  EXPECT_EQ(data.read(), ramp(n, 2, 2));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
}

TEST_F(Memory, ViewsOfOneAllocationKeepTheirPlaces) {
  const Buffer<float> pool(ramp(3 * n));
  kernel("scale").launch(threads(n), pool.data() + n + 1, pool.data() + 1, 2, n);
  std::vector<float> expected = ramp(3 * n);
  std::ranges::copy(ramp(n, 4, 2), expected.begin() + n + 1);
  EXPECT_EQ(pool.read(), expected);
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
}

TEST_F(Memory, TooLittleRunsTheBaselineUntilASpanSparesThePool) {
  settings.max_memory = 10 * mebibyte;
  std::vector<float> values = ramp(n);
  values.resize(8 * mebibyte / sizeof(float));
  const Buffer<float> pool(values);
  const Kernel increment = kernel("increment");
  increment.launch(threads(n), pool, n);
  EXPECT_EQ(only_choice().outcome, Outcome::untuned);
  EXPECT_THAT(only_choice().reason, HasSubstr("HONE_MAX_MEMORY"));

  increment.launch(threads(n), span(pool.data(), n), n);
  EXPECT_EQ(choices().back().outcome, Outcome::tuned) << choices().back().reason;
  std::ranges::copy(ramp(n, 3), values.begin());
  EXPECT_TRUE(pool.read() == values);
}

TEST_F(Memory, WhatCannotBeFollowedRunsTheBaselineOnce) {
  const Buffer<float> data(ramp(n));
  kernel("hidden_increment").launch(threads(n), high_half(data.data()), low_half(data.data()), n);
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_EQ(only_choice().outcome, Outcome::untuned);
}

TEST_F(Memory, UsesNamesWhatCannotBeFollowed) {
  const Buffer<float> data(ramp(n));
  kernel("hidden_increment")
      .launch(threads(n).uses(span(data.data(), n)), high_half(data.data()), low_half(data.data()),
              n);
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
}

TEST_F(Memory, ScratchRejectsVariantsUnlessItIsIgnored) {
  settings.mode = Mode::retune;
  const Buffer<float> data(ramp(n));
  const Buffer<int> scratch(n);
  const Shape any_block = threads(n).block_limits(32, 1024);
  const Report strict = kernel("scratch_increment").tune(any_block, data, scratch, n);
  EXPECT_EQ(count_trials(strict, Status::wrong), 5);
  EXPECT_THAT(trial_with(strict, "-block=32").note, HasSubstr("argument 2 (scratch)"));

  const Shape shape = any_block.ignores(span(scratch.data(), n));
  EXPECT_EQ(count_trials(kernel("scratch_increment").tune(shape, data, scratch, n), Status::ok), 6);
}

TEST_F(Memory, IgnoringTheStartOfAnArrayLeavesTheRestChecked) {
  const Buffer<float> data(ramp(n));
  const Report report =
      kernel("increment").tune(threads(n).ignores(span(data.data(), 10)), data, n);
  EXPECT_EQ(report.outcome, Outcome::tuned) << report.reason;
}

TEST_F(Memory, ManagedMemoryIsTunedOnACopy) {
  const Kernel increment = kernel("increment");
  const Buffer<float> makes_the_context(1);
  constexpr unsigned attach_global = 1;
  float* data = nullptr;
  call_driver("cuMemAllocManaged", &data, n * sizeof(float), attach_global);
  std::ranges::copy(ramp(n), data);
  increment.launch(threads(n), data, n);
  call_driver("cuCtxSynchronize");
  EXPECT_EQ(std::vector(data, data + n), ramp(n, 2));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned) << only_choice().reason;
  call_driver("cuMemFree", data);
}

TEST_F(Memory, PinnedHostMemoryIsTunedAndChangedOnce) {
  const Kernel increment = kernel("increment");
  const Buffer<float> makes_the_context(1);
  constexpr unsigned device_map = 2;
  float* data = nullptr;
  call_driver("cuMemHostAlloc", &data, n * sizeof(float), device_map);
  std::ranges::copy(ramp(n), data);
  increment.launch(threads(n), data, n);
  call_driver("cuCtxSynchronize");
  EXPECT_EQ(std::vector(data, data + n), ramp(n, 2));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << only_choice().reason;
  call_driver("cuMemFreeHost", data);
}

TEST_F(Memory, KernelThatMayWaitForTheHostRunsTheBaselineOnce) {
  settings.flags = search_only({"maxrregcount", "fold"});
  const Buffer<float> makes_the_context(1);
  float* data = nullptr;
  call_driver("cuMemHostAlloc", &data, n * sizeof(float), 0U);
  std::ranges::copy(ramp(n), data);
  from_source(R"(
    __global__ void increment(volatile float* data, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n) return;
      while (data[i] == 0) {}
      data[i] = data[i] + 1;
    })")
      .kernel("increment")
      .launch(grid(4, 256), data, n);
  call_driver("cuCtxSynchronize");
  EXPECT_EQ(std::vector(data, data + n), ramp(n, 2));
  EXPECT_THAT(only_choice().reason, HasSubstr("argument 1 (data) is pinned host memory, where"));
  call_driver("cuMemFreeHost", data);
}

TEST_F(Memory, BufferStartsAsZerosAndRefusesAnotherLength) {
  Buffer<int> buffer(3);
  EXPECT_EQ(buffer.read(), std::vector<int>(3));
  EXPECT_EQ(error_of<ArgumentError>([&] {
              buffer.write({1, 2});
            }),
            "cannot write 2 elements to a buffer of 3");
  EXPECT_TRUE(Buffer<int>(std::vector<int>{}).read().empty());
  EXPECT_THROW(Buffer<double>(SIZE_MAX / 2), ArgumentError);
}

}  // namespace
}  // namespace hone::test
