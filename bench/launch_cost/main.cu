#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

double plain_burst(int kind, float* out, float* in, int n, cudaStream_t stream);
double interposed_burst(int kind, float* out, float* in, int n, cudaStream_t stream);

namespace {

double median(std::vector<double> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

}  // namespace

// Takes a name for each of up to five kernels.
int main(int count, char** names) {
  constexpr int n = 1024;
  constexpr int rounds = 21;
  // A round is long enough to hold the launches that hone times.
  constexpr int bursts = 16;
  std::vector<float> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0.1F);
  float* out = nullptr;
  float* in = nullptr;
  cudaStream_t other = nullptr;
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, numbers.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaStreamCreate(&other);
  for (int kind = 0; kind + 1 < count; ++kind) {
    std::printf("| %s |", names[kind + 1]);
    for (cudaStream_t stream : {cudaStream_t{}, other}) {
      std::vector<double> plain;
      std::vector<double> ratios;
      for (int round = 0; round < rounds; ++round) {
        double plain_us = 0;
        double interposed_us = 0;
        for (int burst = 0; burst < bursts; ++burst) {
          plain_us += plain_burst(kind, out, in, n, stream);
          interposed_us += interposed_burst(kind, out, in, n, stream);
        }
        plain.push_back(plain_us / bursts);
        ratios.push_back(interposed_us / plain_us);
      }
      std::printf(" %.3fx of %.2f us |", median(ratios), median(plain));
    }
    std::printf("\n");
  }
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
}
