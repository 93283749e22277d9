// Calls the runtime's functions that the stub wraps, in the way that the first argument names.
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

template <class T>
__global__ void scale(T* out, const T* in, T a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a * in[i];
  }
}

__constant__ int limits[256];

// What --default-stream=per-thread would call.
extern "C" {
decltype(cudaLaunchKernelExC) cudaLaunchKernelExC_ptsz;
cudaError_t cudaLaunchKernel_ptsz(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t cudaLaunchCooperativeKernel_ptsz(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t cudaMemcpyToSymbol_ptds(const void*, const void*, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void*, const void*, size_t, size_t, cudaMemcpyKind,
                                         cudaStream_t);
cudaError_t cudaMallocAsync_ptsz(void**, size_t, cudaStream_t);
cudaError_t cudaMallocFromPoolAsync_ptsz(void**, size_t, cudaMemPool_t, cudaStream_t);
}

namespace {

const void* const kernel = reinterpret_cast<const void*>(scale<float>);

void launch(bool by_every_door) {
  float value = 1;
  float a = 2;
  int n = 1;
  float* data = nullptr;
  cudaMalloc(&data, sizeof value);
  cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice);
  scale<<<dim3(1, 1, 1), 32>>>(data, data, a, n);
  if (by_every_door) {
    void* arguments[] = {&data, &data, &a, &n};
    cudaKernel_t handle = nullptr;
    cudaGetKernel(&handle, kernel);
    cudaLaunchKernel(static_cast<const void*>(handle), 2, 32, arguments, 0, nullptr);
    cudaLaunchKernel_ptsz(kernel, 3, 32, arguments, 0, nullptr);
    cudaLaunchCooperativeKernel(kernel, 4, 32, arguments, 0, nullptr);
    cudaLaunchCooperativeKernel_ptsz(kernel, 5, 32, arguments, 0, cudaStreamLegacy);
    cudaLaunchAttribute attribute{};
    cudaLaunchConfig_t configuration{6, 32, 8, nullptr, &attribute, 0};
    cudaLaunchKernelExC(&configuration, kernel, arguments);
    configuration.numAttrs = 1;
    cudaLaunchKernelExC_ptsz(&configuration, kernel, arguments);
    n = 0;
    printf("status %d\n", cudaLaunchKernel(kernel, {2, 3, 4}, {5, 6, 7}, arguments, 16, nullptr));
  }
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  printf("value %g error %d\n", value, cudaGetLastError());
}

void change_state() {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1);
  cudaDeviceReset();
  launch(false);
}

void write_variable() {
  const int values[] = {5, 6, 7, 8};
  void* on_device = nullptr;
  cudaMalloc(&on_device, sizeof values);
  cudaMemcpyToSymbol(limits, values, 16);
  cudaMemcpyToSymbol_ptds(limits, values + 1, 12, 4, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbolAsync(limits, values + 2, 8, 8);
  cudaMemcpyToSymbolAsync_ptsz(limits, on_device, 4, 12, cudaMemcpyDeviceToDevice, nullptr);
  const cudaError_t status = cudaMemcpyToSymbol(static_cast<const void*>(values), values, 4);
  printf("refused %d error %d\n", status != 0, cudaGetLastError() == status);
}

void write_variable_often() {
  for (int i = 0; i < 400; ++i) {
    cudaMemcpyToSymbolAsync(limits, &i, sizeof i);
  }
  const int other = 7;
  cudaMemcpyToSymbol(limits, &other, sizeof other, 4);
}

void write_many_places() {
  for (int i = 0; i < 400; ++i) {
    for (const int offset : {0, 251, 512}) {
      cudaMemcpyToSymbolAsync(limits, &i, sizeof i, offset);
    }
  }
}

cudaError_t allocate(int door) {
  void* pointer = nullptr;
  size_t pitch = 0;
  cudaPitchedPtr pitched{};
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format{};
  switch (door) {
    case 0:
      return cudaMalloc(&pointer, 1 << 21);
    case 1:
      return cudaMallocPitch(&pointer, &pitch, 1024, 2048);
    case 2:
      return cudaMalloc3D(&pitched, {128, 128, 128});
    case 3:
      return cudaMallocArray(&array, &format, 1024, 2048);
    case 4:
      return cudaMalloc3DArray(&array, &format, {128, 128, 128});
    case 5:
      return cudaMallocAsync(&pointer, 1 << 21, nullptr);
    case 6:
      return cudaMallocAsync_ptsz(&pointer, 1 << 21, nullptr);
    case 7:
      return cudaMallocFromPoolAsync(&pointer, 1 << 21, nullptr, nullptr);
    default:
      return cudaMallocFromPoolAsync_ptsz(&pointer, 1 << 21, nullptr, nullptr);
  }
}

void run_out_of_memory(bool after_an_error) {
  for (int door = 0; door < 9; ++door) {
    setenv("STANDIN_FREE_MEMORY", "0", 1);
    if (after_an_error) {
      cudaFuncSetCacheConfig(static_cast<const void*>(&door), cudaFuncCachePreferL1);
    }
    const cudaError_t status = allocate(door);
    printf("status %d error %d\n", status, cudaGetLastError());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int error = errno;
  printf("start errno=%d dlerror=%d\n", error, dlerror() != nullptr);
  const auto is = [&](const char* name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (is("state")) {
    change_state();
  } else if (is("variable")) {
    write_variable();
  } else if (is("variable-often")) {
    write_variable_often();
  } else if (is("many-places")) {
    write_many_places();
  } else if (is("memory") || is("memory-after-error")) {
    run_out_of_memory(!is("memory"));
  } else {
    launch(is("doors"));
  }
}
