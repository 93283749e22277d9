// The host code of the projects is in other files, so that nvcc has little to do.
#ifndef FACTOR
#define FACTOR 2
#endif

__global__ void scale(float* out, const float* in, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a * in[i];
  }
}

extern "C" void run_scale(float* data) { scale<<<1, 32>>>(data, data, FACTOR, 1); }
