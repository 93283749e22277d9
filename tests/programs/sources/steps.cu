// Usage: steps SCENE LAUNCHES [MILLISECONDS]
// Launches one kernel so many times, spread over that time, and prints a checksum.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__global__ void divide(float* out, const float* a, const float* b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a[i] / b[i];
  }
}

namespace {

constexpr int size = 256;
const char* scene = "";

bool is(const char* name) { return strcmp(scene, name) == 0; }

float* filled(float first) {
  float values[size];
  for (int i = 0; i < size; ++i) {
    values[i] = first + 0.37F * i;
  }
  float* data = nullptr;
  if (is("pinned") && first == 3) {
    cudaMallocHost(&data, sizeof values);
    return static_cast<float*>(memcpy(data, values, sizeof values));
  }
  cudaMalloc(&data, sizeof values);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  return data;
}

void run(int launches, int milliseconds) {
  float* out = filled(0);
  const float* a = filled(1);
  const float* b = filled(3);
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  if (is("graph")) {
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  }
  for (int step = 0; step < launches; ++step) {
    const int blocks = size / 64 - (is("two-grids") ? step % 2 : 0);
    const int count = is("fewer") ? 250 : size - (is("counter") ? step % 7 : 0);
    divide<<<blocks, 64, 0, stream>>>(out, a, b, count);
    if (milliseconds != 0 && !is("burst") && step % (launches / 100) == 0) {
      usleep(10 * milliseconds);
    }
  }
  if (is("graph")) {
    printf("capture %d\n", cudaStreamEndCapture(stream, &graph));
  }
  usleep(is("burst") ? 1000 * milliseconds : 0);
  float values[size];
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  double sum = 0;
  for (const float value : values) {
    sum += value;
  }
  printf("sum %a error %d\n", sum, cudaGetLastError());
  if (is("refused")) {
    divide<<<1, 2048>>>(out, a, b, size);
    printf("threads %d\n", cudaGetLastError());
    divide<<<size / 64, 64, 100000>>>(out, a, b, size);
    printf("shared %d\n", cudaGetLastError());
  }
}

}  // namespace

int main(int argc, char** argv) {
  scene = argv[1];
  run(atoi(argv[2]), argc > 3 ? atoi(argv[3]) : 0);
  if (is("reset")) {
    cudaDeviceReset();
    run(atoi(argv[2]), 0);
  } else if (is("gpus")) {
    for (const int device : {1, 2, 0}) {
      cudaSetDevice(device);
      run(atoi(argv[2]), 0);
    }
  } else if (is("fork")) {
    fflush(stdout);
    if (const pid_t child = fork(); child == 0) {
      exit(0);
    } else {
      int status = 1;
      waitpid(child, &status, 0);
      printf("child %d\n", status);
    }
  } else if (is("killed")) {
    raise(SIGKILL);
  } else if (is("greedy")) {
    void* all = nullptr;
    printf("allocation %d\n", cudaMalloc(&all, strtoull(argv[4], nullptr, 10)));
  }
#ifdef GREETING
  puts(GREETING);
#endif
}
