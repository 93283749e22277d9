#include <cuda_runtime_api.h>
#include <stdio.h>

void run_scale(float* data);

int main(void) {
  float value = 1;
  void* data = NULL;
  cudaMalloc(&data, sizeof value);
  cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice);
  run_scale(data);
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  printf("value %g error %d\n", value, cudaGetLastError());
  return 0;
}
