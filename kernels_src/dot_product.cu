#define BLOCK 256

// Adds the dot product of a and b to *result. Launch with any number of blocks of BLOCK threads.
__global__ void dot_product(float* result, const float* a, const float* b, int n) {
  __shared__ float partial[BLOCK];

  int t = threadIdx.x;
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
    sum += a[i] * b[i];
  }
  partial[t] = sum;
  __syncthreads();

  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) {
      partial[t] += partial[t + half];
    }
    __syncthreads();
  }
  if (t == 0) {
    atomicAdd(result, partial[0]);
  }
}
