// The program of docs/tutorial.md after the port. Its kernel is in diffuse.cu.

#include <cuda_runtime.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <hone/hone.hpp>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

// A hot square on a cold plate, with noise.
std::vector<float> initial_plate(int nx, int ny) {
  std::mt19937 random(1);
  std::vector<float> plate(nx * ny);
  for (int y = 0; y < ny; ++y) {
    for (int x = 0; x < nx; ++x) {
      const bool is_hot = x > nx / 4 && x < nx / 2 && y > ny / 4 && y < ny / 2;
      plate[y * nx + x] = (is_hot ? 2.0F : 1.0F) + static_cast<float>(random() % 1000) * 2e-4F;
    }
  }
  return plate;
}

// The checksum shows a change in any bit, and the mean square shows whether it matters.
void print_result(const std::vector<float>& plate) {
  std::uint32_t checksum = 2166136261U;
  double squares = 0;
  for (const float value : plate) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    checksum = (checksum ^ bits) * 16777619U;
    squares += static_cast<double>(value) * value;
  }
  std::printf("checksum %08x, mean square %.9f\n", checksum, squares / plate.size());
}

}  // namespace

int main() try {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    std::fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(status));
    return 1;
  }

  const int nx = 2048;
  const int ny = 2048;
  const int steps = 2000;
  const float dt = 0.2F;
  const float edge = 0.1F;

  std::vector<float> plate = initial_plate(nx, ny);
  const std::size_t bytes = sizeof(float) * plate.size();
  float* current = nullptr;
  float* next = nullptr;
  check(cudaMalloc(&current, bytes));
  check(cudaMalloc(&next, bytes));
  check(cudaMemcpy(current, plate.data(), bytes, cudaMemcpyHostToDevice));

  const auto program = hone::Program::from_file(KERNEL_FILE);
  const auto diffuse = program.kernel("diffuse");
  program.set_global("time_step", &dt, sizeof dt);

  // Takes that many steps, and returns the seconds that they took.
  const auto advance = [&](int count) {
    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < count; ++step) {
      diffuse.launch(hone::threads(nx, ny), next, current, nx, ny, edge);
      std::swap(current, next);
    }
    check(cudaDeviceSynchronize());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const double first = advance(1);
  const double rest = advance(steps - 1);
  std::printf("first step %.1f ms, later steps %.2f us each\n", 1e3 * first,
              1e6 * rest / (steps - 1));

  check(cudaMemcpy(plate.data(), current, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(current));
  check(cudaFree(next));
  print_result(plate);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
