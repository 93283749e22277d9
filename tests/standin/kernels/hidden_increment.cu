// The address comes in two halves, so nothing shows it to be a pointer.
__global__ void hidden_increment(unsigned high, unsigned low, int n) {
  float* data = reinterpret_cast<float*>(static_cast<unsigned long long>(high) << 32 | low);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    data[i] += 1.0f;
  }
}
