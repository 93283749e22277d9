__constant__ int period = 5;
__constant__ int turn = 0;

__global__ void wrap_around(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = in[(i + turn) % period];
  }
}
