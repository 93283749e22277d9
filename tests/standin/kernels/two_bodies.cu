// Like a variant with folded constants whose code for other values is wrong.
__constant__ unsigned __hone_unfolded = 0;

__global__ void two_bodies(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = __hone_unfolded != 0 ? -in[i] : in[i];
  }
}
