// Questions about addresses.

#include <cstring>

#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"

namespace standin {
namespace {

template <class T>
void store(void* destination, T value) {
  require(destination != nullptr);
  std::memcpy(destination, &value, sizeof value);
}

unsigned memory_type(const Region& region) {
  if (region.bytes == 0) {
    return 0;
  }
  return region.kind == Kind::host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

void store_attribute(CUpointer_attribute attribute, const Region& region, void* value) {
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store(value, memory_type(region));
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store<unsigned>(value, region.kind == Kind::managed ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(value, region.context != nullptr ? region.context->device : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return store(value, region.id);
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return store(value, region.block);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store<unsigned>(value, region.bytes != 0 && region.kind == Kind::device ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store<void*>(value, nullptr);
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store<void*>(value, region.context);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return store(value, region.range_start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return store(value, region.range_bytes);
    default:
      unsupported("pointer attribute " + std::to_string(attribute) + " is not implemented");
  }
}

}  // namespace

std::size_t accessible_bytes(CUdeviceptr address, CUmemAccess_flags access) {
  const auto& regions = the<Regions>();
  CUdeviceptr end = address;
  for (auto next = find_holder(regions, address);
       next != regions.end() && (next->second.access & access) == access;) {
    end = next->first + next->second.bytes;
    const bool mapping = next->second.kind == Kind::mapping;
    next = regions.find(end);
    if (!mapping || (next != regions.end() && next->second.kind != Kind::mapping)) {
      break;
    }
  }
  return end - address;
}

void api::address_range(CUdeviceptr* base, std::size_t* bytes, CUdeviceptr address) {
  current_context();
  const auto found = find_holder(the<Regions>(), address);
  require(found != the<Regions>().end(), CUDA_ERROR_NOT_FOUND);
  if (base != nullptr) {
    *base = found->first;
  }
  if (bytes != nullptr) {
    *bytes = found->second.bytes;
  }
}

void api::pointer_attributes(unsigned count, CUpointer_attribute* attributes, void** values,
                             CUdeviceptr address) {
  require(count != 0 && attributes != nullptr && values != nullptr);
  const auto found = find_holder(the<Regions>(), address);
  const Region region = found != the<Regions>().end() ? found->second : Region{};
  for (unsigned i = 0; i < count; ++i) {
    store_attribute(attributes[i], region, values[i]);
  }
}

void api::host_device_pointer(CUdeviceptr* address, void* pointer, unsigned flags) {
  current_context();
  const auto same = reinterpret_cast<CUdeviceptr>(pointer);
  const auto found = find_holder(the<Regions>(), same);
  require(flags == 0 && found != the<Regions>().end() && found->second.kind == Kind::host);
  give(address, same);
}

}  // namespace standin
