// As many different kernels as are asked for.
template <int number>
__global__ void numbered(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + number;
  }
}
