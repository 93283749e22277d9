// `table` is in device memory and holds two pointers: the output, then the input.
__global__ void indirect(float* const* table, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    table[0][i] = 2.0f * table[1][i];
  }
}
