// Changes a constant with no copy that the host makes at that time: by a graph, a second context
// and a reset. It prints the period that each launch has seen.
#include <dlfcn.h>
#include <stdio.h>

#include "../../standin/kernels/wrap_around.cu"

namespace {

void set_period(int value) { cudaMemcpyToSymbol(period, &value, sizeof value); }

void print_period() {
  constexpr int size = 256;
  float values[size];
  for (int i = 0; i < size; ++i) {
    values[i] = i;
  }
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  wrap_around<<<size / 64, 64>>>(out, in, size);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  int seen = 1;
  while (seen < size && values[seen] != 0) {
    ++seen;
  }
  const cudaError_t error = cudaGetLastError();
  printf("%d%s ", seen, error == cudaSuccess ? "" : cudaGetErrorName(error));
}

void copy_in_a_graph() {
  const int value = 9;
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyToSymbolAsync(period, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  print_period();
  set_period(7);
  cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  print_period();
}

void visit_a_second_context() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto create = reinterpret_cast<int (*)(void**, int, int)>(dlsym(driver, "cuCtxCreate_v2"));
  const auto destroy = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxDestroy_v2"));
  void* context = nullptr;
  create(&context, 0, 0);
  print_period();
  set_period(11);
  print_period();
  destroy(context);
}

}  // namespace

int main() {
  set_period(7);
  print_period();
  copy_in_a_graph();

  set_period(7);
  visit_a_second_context();
  print_period();

  cudaDeviceReset();
  print_period();
  set_period(7);
  print_period();
}
