#include "fuzz/compiled_seed.hpp"

#include "cuda/nvrtc.hpp"
#include "fuzz/target.hpp"
#include "support/settings.hpp"

namespace hone::fuzz {
namespace {

constexpr const char* text = R"(
  struct Pair { float values[2]; Pair* next; };
  __constant__ float taps[2] = {1, 2};
  __device__ int total = 3;
  __device__ __noinline__ float half_of(float x) { return x / taps[1]; }
  extern "C" __global__ void __launch_bounds__(64) k(Pair* pair, int n) {
    pair->next->values[n] = half_of(n);
  }
  extern "C" __global__ void other() { ++total; })";

}  // namespace

CompiledSeed compile_seed(std::vector<const char*> options) {
  static const cuda::Nvrtc nvrtc = cuda::load_nvrtc(configure({}).settings.nvrtc, 0);
  options.push_back("-arch=sm_80");
  if (nvrtc.release >= 1209) {
    options.push_back("--no-cache");  // or it would load the driver
  }
  nvrtcProgram program = nullptr;
  nvrtc.create(&program, text, "seed.cu", 0, nullptr, nullptr);
  const auto result = nvrtc.compile(program, static_cast<int>(options.size()), options.data());
  const auto output = [&](auto get_size, auto get) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
  };
  CompiledSeed seed{output(nvrtc.ptx_size, nvrtc.ptx), output(nvrtc.cubin_size, nvrtc.cubin),
                    output(nvrtc.log_size, nvrtc.log)};
  nvrtc.destroy(&program);
  require(result == NVRTC_SUCCESS, "the seed compiles");
  return seed;
}

}  // namespace hone::fuzz
