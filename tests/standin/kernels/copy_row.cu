// Copies the first of six rows in blocks of 32 threads, the second in blocks of 64, and so on.
__global__ void copy_row(unsigned char* out, const unsigned char* rows, int bytes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned size = 32; size < blockDim.x; size *= 2) {
    rows += bytes;
  }
  if (i < bytes) {
    out[i] = rows[i];
  }
}
