#include "reliability/textures.hpp"

#include <algorithm>
#include <numeric>

#include "hone/hone.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

std::size_t texels_of(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  return shape.Width * std::max<std::size_t>(shape.Height, 1) *
         std::max<std::size_t>(shape.Depth, 1);
}

void copy_texels(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape, const Buffer<int>& packed,
                 bool fills) {
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = fills ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
  copy.dstMemoryType = fills ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
  (fills ? copy.dstArray : copy.srcArray) = array;
  (fills ? copy.srcDevice : copy.dstDevice) = reinterpret_cast<CUdeviceptr>(packed.data());
  copy.srcPitch = copy.dstPitch = copy.WidthInBytes = shape.Width * sizeof(int);
  copy.srcHeight = copy.dstHeight = copy.Height = std::max<std::size_t>(shape.Height, 1);
  copy.Depth = std::max<std::size_t>(shape.Depth, 1);
  call_driver("cuMemcpy3DAsync", &copy, CUstream{});
  call_driver("cuCtxSynchronize");
}

}  // namespace

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

CUDA_ARRAY3D_DESCRIPTOR array_shape(std::size_t width, std::size_t height, std::size_t depth,
                                    unsigned flags) {
  return {width, height, depth, CU_AD_FORMAT_SIGNED_INT32, 1, flags};
}

CUDA_RESOURCE_DESC new_array(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  call_driver("cuArray3DCreate", &resource.res.array.hArray, &shape);
  fill_with_counting(resource.res.array.hArray, shape);
  return resource;
}

void fill_with_counting(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  copy_texels(array, shape, Buffer<int>(counting(texels_of(shape))), true);
}

std::vector<int> read_array(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const Buffer<int> packed(texels_of(shape));
  copy_texels(array, shape, packed, false);
  return packed.read();
}

CUDA_RESOURCE_DESC linear_resource(const int* data, std::size_t count) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {reinterpret_cast<CUdeviceptr>(data), CU_AD_FORMAT_SIGNED_INT32, 1,
                         count * sizeof(int)};
  return resource;
}

CUtexObject new_texture(const CUDA_RESOURCE_DESC& resource, CUDA_TEXTURE_DESC sampling) {
  sampling.flags |= CU_TRSF_READ_AS_INTEGER;
  CUtexObject texture = 0;
  call_driver("cuTexObjectCreate", &texture, &resource, &sampling, static_cast<void*>(nullptr));
  return texture;
}

CUsurfObject new_surface(const CUDA_RESOURCE_DESC& resource) {
  CUsurfObject surface = 0;
  call_driver("cuSurfObjectCreate", &surface, &resource);
  return surface;
}

}  // namespace hone::test
