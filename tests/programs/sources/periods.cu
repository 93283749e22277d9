// Usage: periods STEP...
// Each step is a letter for the way to set a constant, and its value. It prints a checksum for
// each.
#include <stdio.h>
#include <stdlib.h>

#include "../../standin/kernels/wrap_around.cu"

__global__ void set_number(int* number, int value) { *number = value; }

namespace {

void set_period(char way, int value) {
  int* address = nullptr;
  int* on_device = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&address), period);
  cudaMalloc(&on_device, sizeof value);
  cudaMemcpy(on_device, &value, sizeof value, cudaMemcpyHostToDevice);
  if (way == 's') {
    cudaMemcpyToSymbol(period, &value, sizeof value);
  } else if (way == 'a') {
    cudaMemcpyToSymbolAsync(period, &value, sizeof value);
  } else if (way == 'd') {
    cudaMemcpyToSymbol(period, on_device, sizeof value, 0, cudaMemcpyDeviceToDevice);
  } else if (way == 'i') {
    cudaMemcpyToSymbol(period, on_device, sizeof value, 0, cudaMemcpyDefault);
  } else if (way == 'w') {
    cudaMemcpyToSymbol(period, on_device, sizeof value);
  } else if (way == 'p') {
    cudaMemcpy(address, &value, sizeof value, cudaMemcpyHostToDevice);
  } else if (way == 'o') {
    set_period('s', value);
    set_period('p', value + 1);
  } else if (way == 'k') {
    set_number<<<1, 1>>>(address, value);
  }
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int size = 256;
  float values[size];
  for (int i = 0; i < size; ++i) {
    values[i] = 0.37F * i;
  }
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  for (int step = 1; step < argc; ++step) {
    set_period(argv[step][0], atoi(argv[step] + 1));
    wrap_around<<<size / 64, 64>>>(out, in, size);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    double sum = 0;
    for (const float value : values) {
      sum += value;
    }
    printf("sum %a error %d\n", sum, cudaGetLastError());
  }
}
