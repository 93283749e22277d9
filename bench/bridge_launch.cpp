#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <barrier>
#include <chrono>
#include <future>

#include "bench/bridge.hpp"

namespace hone::bench {
namespace {

// Few enough that the stream's queue never fills, which would time the GPU.
constexpr int burst = 100;
constexpr int bursts = 200;

template <class Function>
Function* find(const char* name) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  return function != nullptr ? reinterpret_cast<Function*>(function)
                             : throw UnavailableError(std::string("the driver lacks ") + name);
}

void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    throw DriverError("the driver answered " + std::to_string(result), result);
  }
}

class RawLaunch {
 public:
  explicit RawLaunch(const Json& raw)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      : function_(reinterpret_cast<CUfunction>(raw.at("function").get<std::uintptr_t>())),
        grid_(raw.at("grid")),
        block_(raw.at("block")),
        bytes_(raw.at("bytes")) {
    for (auto& argument : bytes_) {
      pointers_.push_back(argument.data());
    }
  }

  void operator()(Stream stream) {
    check(launch_(function_, grid_[0], grid_[1], grid_[2], block_[0], block_[1], block_[2], 0,
                  stream, pointers_.data(), nullptr));
  }

 private:
  decltype(cuLaunchKernel)* launch_ = find<decltype(cuLaunchKernel)>("cuLaunchKernel");
  CUfunction function_;
  std::array<unsigned, 3> grid_;
  std::array<unsigned, 3> block_;
  std::vector<std::vector<std::uint8_t>> bytes_;
  std::vector<void*> pointers_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

void launch_raw(const Json& raw, Stream stream) { RawLaunch{raw}(stream); }

Json launch_costs(const Kernel& kernel, const Shape& shape, const std::vector<Argument>& arguments,
                  const Json& raw, int threads) {
  std::barrier together(threads);
  const auto measure = [&] {
    const std::unique_ptr<std::barrier<>, void (*)(std::barrier<>*)> leaves(
        &together, [](std::barrier<>* barrier) { barrier->arrive_and_drop(); });
    kernel.launch(shape, arguments);  // gives this thread the context
    CUstream stream = nullptr;
    check(find<decltype(cuStreamCreate)>("cuStreamCreate")(&stream, CU_STREAM_NON_BLOCKING));
    auto* const synchronize = find<decltype(cuStreamSynchronize)>("cuStreamSynchronize");
    RawLaunch direct(raw);
    const auto nanoseconds = [&](const auto& launch) {
      check(synchronize(stream));
      together.arrive_and_wait();
      const auto start = std::chrono::steady_clock::now();
      for (int i = 0; i < burst; ++i) {
        launch();
      }
      return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
                 .count() /
             burst;
    };
    std::array<std::vector<double>, 2> times;
    for (int i = 0; i < bursts; ++i) {
      times[0].push_back(nanoseconds([&] { kernel.launch(shape.stream(stream), arguments); }));
      times[1].push_back(nanoseconds([&] { direct(stream); }));
    }
    check(synchronize(stream));
    return std::pair(median(times[0]), median(times[1]));
  };
  std::vector<std::future<std::pair<double, double>>> results(threads);
  std::ranges::generate(results, [&] { return std::async(std::launch::async, measure); });
  std::pair<double, double> mean;
  for (auto& result : results) {
    const auto [through_hone, direct] = result.get();
    mean = {mean.first + through_hone / threads, mean.second + direct / threads};
  }
  return {{"hone_ns", mean.first}, {"raw_ns", mean.second}};
}

std::size_t free_gpu_memory() {
  const Buffer<char> enters_the_context(0);
  std::size_t available = 0;
  std::size_t total = 0;
  check(find<decltype(cuMemGetInfo)>("cuMemGetInfo_v2")(&available, &total));
  return available;
}

}  // namespace hone::bench
