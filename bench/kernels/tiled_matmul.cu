// c = a * b for square row-major matrices whose size is a multiple of every tile. A block of BX x
// BY threads computes a tile of BY * TM rows and BX * TN columns, in steps of TK.
__global__ void __maxnreg__(REGISTERS)
    tiled_matmul(float* c, const float* a, const float* b, int n) {
  __shared__ float a_tile[TK][BY * TM + 1];
  __shared__ float b_tile[TK][BX * TN];
  const int thread = threadIdx.y * BX + threadIdx.x;
  const int top = blockIdx.y * BY * TM;
  const int left = blockIdx.x * BX * TN;

  float sums[TM][TN] = {};
  for (int start = 0; start < n; start += TK) {
    for (int i = thread; i < BY * TM * TK; i += BX * BY) {
      a_tile[i % TK][i / TK] = a[(top + i / TK) * n + start + i % TK];
    }
    for (int i = thread; i < BX * TN * TK; i += BX * BY) {
      b_tile[i / (BX * TN)][i % (BX * TN)] = b[(start + i / (BX * TN)) * n + left + i % (BX * TN)];
    }
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < TK; ++k) {
#pragma unroll
      for (int m = 0; m < TM; ++m) {
#pragma unroll
        for (int j = 0; j < TN; ++j) {
          sums[m][j] += a_tile[k][threadIdx.y + m * BY] * b_tile[k][threadIdx.x + j * BX];
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int m = 0; m < TM; ++m) {
#pragma unroll
    for (int j = 0; j < TN; ++j) {
      c[(top + threadIdx.y + m * BY) * n + left + threadIdx.x + j * BX] = sums[m][j];
    }
  }
}
