// Compiled twice, by nvcc and by hone nvcc, with BURST as the name of its function.
#include <chrono>
#include <utility>

namespace {

// Each has its own pins.
#define KERNEL(name)                                                       \
  __global__ void name(float* out, const float* in, float factor, int n) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                   \
    if (i < n) {                                                           \
      out[i] = factor * in[i];                                             \
    }                                                                      \
  }
KERNEL(scale0)
KERNEL(scale1)
KERNEL(scale2)
KERNEL(scale3)
KERNEL(scale4)

}  // namespace

/// The host's microseconds for a launch. The driver's queue holds the whole burst.
double BURST(int kind, float* out, float* in, int n, cudaStream_t stream) {
  constexpr int launches = 250;
  constexpr decltype(&scale0) kernels[]{scale0, scale1, scale2, scale3, scale4};
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) {
    kernels[kind]<<<n / 256, 256, 0, stream>>>(out, in, -1.0F, n);
    std::swap(out, in);
  }
  const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
  return took.count() / launches;
}
