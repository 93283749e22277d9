__constant__ float factor = 2.0f;
__device__ unsigned launches;

__global__ void counted_scale(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = factor * in[i];
  }
  if (i == 0) {
    atomicAdd(&launches, 1u);
  }
}
