// Arrays, and the texture and surface objects, whose handles count from 1 in each context.

#include <algorithm>
#include <cstring>
#include <vector>

#include "standin/host/thread.hpp"
#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"
#include "standin/stream.hpp"

namespace standin {
namespace {

struct Array {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  std::size_t row_bytes = 0;
  std::vector<std::byte> bytes;
  unsigned long long context_id = 0;
};

struct TextureObject {
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampling{};
  bool is_surface = false;
};

std::vector<TextureObject>& texture_objects() {
  return the<std::map<unsigned long long, std::vector<TextureObject>>>()[current_context().id];
}

const TextureObject& object_of(std::uint64_t handle, bool is_surface) {
  require(handle - 1 < texture_objects().size() &&
          texture_objects()[handle - 1].is_surface == is_surface);
  return texture_objects()[handle - 1];
}

Array& array_of(CUarray handle) { return the<Handles<Array>>().in_current_context(handle); }

}  // namespace

void api::array_create(CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  require(shape->Format == CU_AD_FORMAT_FLOAT || shape->Format == CU_AD_FORMAT_SIGNED_INT32);
  const std::size_t row_bytes = shape->Width * shape->NumChannels * 4;
  const std::size_t rows =
      std::max<std::size_t>(shape->Height, 1) * std::max<std::size_t>(shape->Depth, 1);
  the<Handles<Array>>().add(
      handle, {*shape, row_bytes, std::vector(row_bytes * rows, std::byte{fresh_byte})});
}

void api::array_shape(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  give(shape, array_of(array).shape);
}

void api::mipmap_create(CUmipmappedArray* /*handle*/, const CUDA_ARRAY3D_DESCRIPTOR* /*shape*/,
                        unsigned /*levels*/) {
  unsupported("mipmaps are not implemented");
}

void api::mipmap_level(CUarray* /*array*/, CUmipmappedArray /*mipmap*/, unsigned /*level*/) {
  unsupported("mipmaps are not implemented");
}

void api::copy_3d(const CUDA_MEMCPY3D* copy, CUstream stream) {
  const bool fills = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY;
  std::vector<std::byte>& bytes = array_of(fills ? copy->dstArray : copy->srcArray).bytes;
  const CUdeviceptr packed = fills ? copy->srcDevice : copy->dstDevice;
  require(copy->WidthInBytes * copy->Height * copy->Depth == bytes.size() &&
          bytes.size() <= accessible_bytes(packed));
  if (runs_work(stream)) {
    std::memcpy(fills ? bytes.data() : host_pointer(packed),
                fills ? host_pointer(packed) : bytes.data(), bytes.size());
  }
}

void api::texture_create(CUtexObject* handle, const CUDA_RESOURCE_DESC* resource,
                         const CUDA_TEXTURE_DESC* sampling,
                         const CUDA_RESOURCE_VIEW_DESC* /*view*/) {
  texture_objects().push_back({*resource, *sampling});
  give(handle, texture_objects().size());
}

void api::surface_create(CUsurfObject* handle, const CUDA_RESOURCE_DESC* resource) {
  texture_objects().push_back({*resource, {}, true});
  give(handle, texture_objects().size());
}

void api::texture_resource(CUDA_RESOURCE_DESC* resource, CUtexObject handle) {
  give(resource, object_of(handle, false).resource);
}

void api::texture_sampling(CUDA_TEXTURE_DESC* sampling, CUtexObject handle) {
  give(sampling, object_of(handle, false).sampling);
}

void api::texture_view(CUDA_RESOURCE_VIEW_DESC* /*view*/, CUtexObject /*handle*/) {
  require(false);
}

void api::surface_resource(CUDA_RESOURCE_DESC* resource, CUsurfObject handle) {
  give(resource, object_of(handle, true).resource);
}

void* texel(std::uint64_t handle, std::uint64_t byte, std::uint64_t row) {
  if (handle - 1 >= texture_objects().size()) {
    trap();
  }
  const auto& [kind, memory, flags] = texture_objects()[handle - 1].resource;
  if (kind == CU_RESOURCE_TYPE_LINEAR) {
    return host_pointer(memory.linear.devPtr + byte);
  }
  Array& array = array_of(memory.array.hArray);
  return &array.bytes[row * array.row_bytes + byte];
}

}  // namespace standin
