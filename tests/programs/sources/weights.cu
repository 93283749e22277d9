// One launch of a kernel that reads a variable of the program.
__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void weigh(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = weights[i % 4] * in[i];
  }
}

int main() {
  constexpr int size = 256;
  float* out = nullptr;
  float* in = nullptr;
  cudaMalloc(&out, size * sizeof(float));
  cudaMalloc(&in, size * sizeof(float));
  weigh<<<size / 64, 64>>>(out, in, size);
  return cudaDeviceSynchronize();
}
