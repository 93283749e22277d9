#include <step.cuh>

__global__ void increment(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    data[i] += step;
  }
}
