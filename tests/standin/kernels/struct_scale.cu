struct Arrays {
  float* out;
  const float* in;
  float factor;
};

__global__ void struct_scale(Arrays arrays, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    arrays.out[i] = arrays.factor * arrays.in[i];
  }
}
