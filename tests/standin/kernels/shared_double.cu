// out[i] = 2 * in[i] at any block size, each value doubled by another thread of the block.
// It needs one float of dynamic shared memory for each thread.
__global__ void shared_double(float* out, const float* in, int n) {
  extern __shared__ float tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0.0f;
  __syncthreads();
  tile[blockDim.x - 1 - threadIdx.x] *= 2.0f;
  __syncthreads();
  if (i < n) {
    out[i] = tile[threadIdx.x];
  }
}
