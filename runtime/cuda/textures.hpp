#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cuda/handles.hpp"

// Texture and surface objects, and the arrays behind them.
namespace hone::cuda {

/// All that a texture or surface object was made from.
struct TextureDescription {
  CUDA_RESOURCE_DESC resource{};
  std::optional<CUDA_TEXTURE_DESC> sampling;  ///< none for a surface
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;
};

/// The objects of the current context that have this handle: none, a texture, a surface or both.
[[nodiscard]] std::vector<TextureDescription> describe_textures(std::uint64_t handle);

/// It lasts as long as its context, as do the arrays below.
[[nodiscard]] std::uint64_t make_texture(const TextureDescription& description);

/// Points `resource` at a new array of its kind.
void make_array(CUDA_RESOURCE_DESC& resource, const CUDA_ARRAY3D_DESCRIPTOR& shape,
                std::size_t levels);

/// A resource's array, or each level of its mipmap. None for linear memory.
[[nodiscard]] std::vector<CUarray> arrays_of(const CUDA_RESOURCE_DESC& resource);
[[nodiscard]] CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array);

/// 0 for a format that is not plain numbers, such as a compressed one.
[[nodiscard]] std::size_t channel_bytes(CUarray_format format);
/// In linear memory, with no gap between rows.
[[nodiscard]] std::uint64_t packed_bytes(const CUDA_ARRAY3D_DESCRIPTOR& shape);
void pack(CUdeviceptr to, CUarray from, CUstream stream);
void unpack(CUarray to, CUdeviceptr from, CUstream stream);

}  // namespace hone::cuda
