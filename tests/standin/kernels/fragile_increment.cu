// Blocks of 32 give a wrong sum, those of 64 trap, and those of 128 write past the end.
__global__ void fragile_increment(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockDim.x == 64) {
    __trap();
  }
  if (i < n) {
    data[i] += blockDim.x == 32 ? 2.0f : 1.0f;
  }
  if (i == 0 && blockDim.x == 128) {
    data[n] = 0.0f;
  }
}
