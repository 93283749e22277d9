// `faults` has a hexadecimal digit for each block size, that of 32 threads last: 1 gives a wrong
// sum, 2 skips the work, 3 writes past the end, 4 traps, 5 writes to `nowhere` and 6 stalls for 4
// s.
__global__ void faulty_increment(float* data, float* nowhere, unsigned faults, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned size = 32; size < blockDim.x; size *= 2) {
    faults /= 16;
  }
  const unsigned fault = faults % 16;
  if (i < n && fault != 2) {
    data[i] += fault == 1 ? 1000.0f : 1.0f;
  }
  if (i != 0) {
    return;
  }
  if (fault == 3) {
    data[n] = 0.0f;
  } else if (fault == 4) {
    __trap();
  } else if (fault == 5) {
    *nowhere = 0.0f;
  }
#ifdef __CUDACC_RTC__
  for (unsigned long long start = 0, now = 0; fault == 6 && now - start < 4000000000ull;) {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    start = start == 0 ? now : start;
  }
#endif
}
