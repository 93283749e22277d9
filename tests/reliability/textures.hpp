#pragma once

#include <cuda.h>

#include <vector>

// Textures as an application makes them, of 32-bit integers. They last as long as the context.
namespace hone::test {

/// 0, 1, 2 and so on.
[[nodiscard]] std::vector<int> counting(std::size_t count);

[[nodiscard]] CUDA_ARRAY3D_DESCRIPTOR array_shape(std::size_t width, std::size_t height,
                                                  std::size_t depth = 0, unsigned flags = 0);
/// It holds counting().
[[nodiscard]] CUDA_RESOURCE_DESC new_array(const CUDA_ARRAY3D_DESCRIPTOR& shape);
void fill_with_counting(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape);
[[nodiscard]] std::vector<int> read_array(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape);

[[nodiscard]] CUDA_RESOURCE_DESC linear_resource(const int* data, std::size_t count);
[[nodiscard]] CUtexObject new_texture(const CUDA_RESOURCE_DESC& resource,
                                      CUDA_TEXTURE_DESC sampling = {});
[[nodiscard]] CUsurfObject new_surface(const CUDA_RESOURCE_DESC& resource);

}  // namespace hone::test
