// Compiled by nvcc and not run: the API takes the CUDA runtime's types as they are.
#include <cuda_runtime.h>

#include <hone/hone.hpp>

struct Field {
  float* values;
  int3 size;
};

__global__ void clear(float* values) { values[threadIdx.x] = 0; }

void step(const hone::Kernel& kernel, const Field& field, cudaStream_t stream) {
  clear<<<1, 32, 0, stream>>>(field.values);
  const hone::Buffer<float4> scratch(64);
  kernel.launch(hone::grid(dim3(4, 2), dim3(32, 8)).stream(stream).shared_bytes(128), field,
                scratch, make_float2(1, 2));
  kernel.tune(hone::threads(field.size.x, field.size.y).key(field.size.z),
              hone::span(field.values, 64), 0.5, nullptr);
}
