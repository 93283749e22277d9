__constant__ float weights[4] = {1.0f, 2.0f, 3.0f, 4.0f};

__global__ void weigh(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = weights[i % 4] * in[i];
  }
}
