// hone in a program that nvcc builds: memory from cudaMalloc, a launch shape in dim3, and one
// stream that carries both an ordinary <<<>>> launch and a tuned one.
//
//   cuda_runtime [KERNELS_DIR]

#include <cuda_runtime.h>

#include <hone/hone.hpp>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

// Row r of a holds r, and column c of b holds c, so their product holds n * r * c.
__global__ void fill(float* a, float* b, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    a[row * n + column] = static_cast<float>(row);
    b[row * n + column] = static_cast<float>(column);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : "kernels_src";
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    std::cerr << "no GPU: " << cudaGetErrorString(status) << '\n';
    return 1;
  }

  const int n = 250;  // n^3 is below 2^24, so every sum is exact in float
  const std::size_t bytes = sizeof(float) * n * n;
  float* a = nullptr;
  float* b = nullptr;
  float* c = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&a, bytes));
  check(cudaMalloc(&b, bytes));
  check(cudaMalloc(&c, bytes));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  const auto matmul = hone::Program::from_file(directory + "/matmul.cu").kernel("matmul");
  const dim3 block(16, 16);  // the kernel's tiles fix its block, so hone tunes only the flags
  const dim3 blocks((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);

  fill<<<blocks, block, 0, stream>>>(a, b, n);
  check(cudaGetLastError());
  matmul.launch(hone::grid(blocks, block).stream(stream), c, a, b, n, n, n);

  std::vector<float> product(n * n);
  check(cudaMemcpyAsync(product.data(), c, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  check(cudaStreamDestroy(stream));
  for (float* matrix : {a, b, c}) {
    check(cudaFree(matrix));
  }

  int wrong = 0;
  for (int i = 0; i < n * n; ++i) {
    wrong += product[i] != static_cast<float>(n * (i / n) * (i % n));
  }
  std::cout << wrong << " of " << n * n << " elements are wrong\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
