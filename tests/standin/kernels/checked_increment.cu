// Threads that meet a fraction all report it in one place, which so differs from run to run.
__global__ void checked_increment(float* data, int* error, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if (data[i] != static_cast<float>(static_cast<int>(data[i]))) {
      *error = static_cast<int>(clock());
    }
    data[i] += 1.0f;
  }
}
