// It stops the program unless the table's second texture counts from 0.
__global__ void fetch_listed(int* out, const cudaTextureObject_t* table, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = tex1Dfetch<int>(table[1], i);
    if (out[i] != i) {
      __trap();
    }
  }
}
