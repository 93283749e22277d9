// Compiled twice, by nvcc and by hone nvcc, with BURST as the name of its function.
#include <chrono>
#include <utility>

namespace {

/// Each instance has its own pins.
template <int Kind>
__global__ void scale(float* out, const float* in, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = factor * in[i];
  }
}

}  // namespace

/// The host's microseconds for a launch. The driver's queue holds the whole burst.
double BURST(int kind, float* out, float* in, int n, cudaStream_t stream) {
  constexpr int launches = 250;
  constexpr decltype(&scale<0>) kernels[]{scale<0>, scale<1>, scale<2>, scale<3>, scale<4>};
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) {
    kernels[kind]<<<n / 256, 256, 0, stream>>>(out, in, -1.0F, n);
    std::swap(out, in);
  }
  const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
  return took.count() / launches;
}
