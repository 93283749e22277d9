// What it leaves in `scratch` depends on the block.
__global__ void scratch_increment(float* data, int* scratch, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    scratch[i] = threadIdx.x;
    data[i] += 1.0f;
  }
}
