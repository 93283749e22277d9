#include "cuda/textures.hpp"

#include <algorithm>

namespace hone::cuda {
namespace {

/// An array of fewer dimensions has 0 for the others.
CUDA_MEMCPY3D whole_copy(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  CUDA_MEMCPY3D copy{};
  copy.WidthInBytes = shape.Width * shape.NumChannels * channel_bytes(shape.Format);
  copy.Height = std::max<std::size_t>(shape.Height, 1);
  copy.Depth = std::max<std::size_t>(shape.Depth, 1);
  copy.srcPitch = copy.dstPitch = copy.WidthInBytes;
  copy.srcHeight = copy.dstHeight = copy.Height;
  return copy;
}

}  // namespace

std::vector<TextureDescription> describe_textures(std::uint64_t handle) {
  std::vector<TextureDescription> found;
  TextureDescription texture;
  if (driver().texture_resource(&texture.resource, handle) == CUDA_SUCCESS &&
      driver().texture_sampling(&texture.sampling.emplace(), handle) == CUDA_SUCCESS) {
    if (driver().texture_view(&texture.view.emplace(), handle) != CUDA_SUCCESS ||
        texture.view->width == 0) {
      texture.view.reset();
    }
    found.push_back(texture);
  }
  if (TextureDescription surface;
      driver().surface_resource(&surface.resource, handle) == CUDA_SUCCESS) {
    found.push_back(surface);
  }
  return found;
}

std::uint64_t make_texture(const TextureDescription& description) {
  const auto& [resource, sampling, view] = description;
  CUtexObject handle = 0;
  check(sampling ? driver().texture_create(&handle, &resource, &*sampling, view ? &*view : nullptr)
                 : driver().surface_create(&handle, &resource),
        "make a texture for trials");
  return handle;
}

void make_array(CUDA_RESOURCE_DESC& resource, const CUDA_ARRAY3D_DESCRIPTOR& shape,
                std::size_t levels) {
  check(resource.resType == CU_RESOURCE_TYPE_ARRAY
            ? driver().array_create(&resource.res.array.hArray, &shape)
            : driver().mipmap_create(&resource.res.mipmap.hMipmappedArray, &shape,
                                     static_cast<unsigned>(levels)),
        "allocate an array for trials");
}

std::vector<CUarray> arrays_of(const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    return {resource.res.array.hArray};
  }
  std::vector<CUarray> levels;
  for (CUarray level = nullptr;
       resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY &&
       driver().mipmap_level(&level, resource.res.mipmap.hMipmappedArray,
                             static_cast<unsigned>(levels.size())) == CUDA_SUCCESS;) {
    levels.push_back(level);
  }
  return levels;
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  check(driver().array_shape(&shape, array), "read the shape of a texture's array");
  return shape;
}

std::size_t channel_bytes(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
      return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return 4;
    default:
      return 0;
  }
}

std::uint64_t packed_bytes(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const CUDA_MEMCPY3D copy = whole_copy(shape);
  return copy.WidthInBytes * copy.Height * copy.Depth;
}

void pack(CUdeviceptr to, CUarray from, CUstream stream) {
  CUDA_MEMCPY3D copy = whole_copy(shape_of(from));
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = from;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = to;
  check(driver().copy_3d(&copy, stream), "copy a texture's array");
}

void unpack(CUarray to, CUdeviceptr from, CUstream stream) {
  CUDA_MEMCPY3D copy = whole_copy(shape_of(to));
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = from;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = to;
  check(driver().copy_3d(&copy, stream), "fill a texture's array");
}

}  // namespace hone::cuda
