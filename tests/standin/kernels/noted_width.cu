__device__ unsigned width;

__global__ void noted_width(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    data[i] += 1.0f;
  }
  if (i == 0) {
    width = blockDim.x;
  }
}
