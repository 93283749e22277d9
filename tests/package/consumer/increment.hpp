#pragma once

#include <hone/hone.hpp>
#include <numeric>
#include <vector>

inline hone::Program increment_program() {
  return hone::Program::from_source(R"(
    __global__ void increment(float* data, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) {
        data[i] += 1.0f;
      }
    })");
}

/// Whether a first launch, which tunes, adds exactly one to each element.
inline bool increments_once(const hone::Kernel& kernel) {
  std::vector<float> values(1000);
  std::iota(values.begin(), values.end(), 0.0F);
  const hone::Buffer<float> data(values);
  kernel.launch(hone::threads(values.size()), data, values.size());
  std::iota(values.begin(), values.end(), 1.0F);
  return data.read() == values &&
         kernel.tune(hone::threads(values.size()), data, values.size()).outcome ==
             hone::Outcome::tuned;
}
