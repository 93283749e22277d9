#include "cuda/virtual_memory.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdint>

namespace hone::cuda {
namespace {

constexpr auto handle_type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

CUmemAllocationProp properties(CUdevice device) {
  CUmemAllocationProp wanted{};
  wanted.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  wanted.requestedHandleTypes = handle_type;
  wanted.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  return wanted;
}

}  // namespace

std::size_t page_size(CUdevice device) {
  const CUmemAllocationProp wanted = properties(device);
  std::size_t size = 0;
  check(driver().granularity(&size, &wanted, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
        "share GPU memory with a worker");
  return size;
}

Block create_block(CUdevice device, std::size_t bytes) {
  const CUmemAllocationProp wanted = properties(device);
  CUmemGenericAllocationHandle handle = 0;
  check(driver().block_create(&handle, bytes, &wanted, 0), "allocate GPU memory for trials");
  return Block(handle);
}

Block create_host_block(CUdevice device, std::size_t bytes) {
  // CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID and CU_MEM_LOCATION_TYPE_HOST_NUMA, which CUDA 12.1 lacks.
  constexpr int nearest_node = 134;
  constexpr int on_a_node = 3;
  int node = 0;
  driver().device_attribute(&node, static_cast<CUdevice_attribute>(nearest_node), device);
  CUmemAllocationProp wanted{};
  wanted.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  wanted.location = {static_cast<CUmemLocationType>(on_a_node), std::max(node, 0)};
  CUmemGenericAllocationHandle handle = 0;
  check(driver().block_create(&handle, bytes, &wanted, 0), "allocate pinned memory for trials");
  return Block(handle);
}

Descriptor export_block(const Block& block) {
  int fd = -1;
  check(driver().block_export(&fd, block.get(), handle_type, 0), "share GPU memory with a worker");
  // A child of the application that inherited it would keep the memory.
  fcntl(fd, F_SETFD, FD_CLOEXEC);
  return Descriptor(fd);
}

Block import_block(const Descriptor& descriptor) {
  CUmemGenericAllocationHandle handle = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the number in a pointer
  void* const fd = reinterpret_cast<void*>(static_cast<std::intptr_t>(descriptor.get()));
  check(driver().block_import(&handle, fd, handle_type), "open the snapshot");
  return Block(handle);
}

AddressRange AddressRange::anywhere(std::size_t bytes) {
  CUdeviceptr address = 0;
  check(driver().address_reserve(&address, bytes, 0, 0, 0), "reserve GPU addresses");
  return {address, bytes};
}

std::optional<AddressRange> AddressRange::at(CUdeviceptr address, std::size_t bytes) {
  CUdeviceptr given = 0;
  if (driver().address_reserve(&given, bytes, 0, address, 0) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  AddressRange range(given, bytes);
  return given == address ? std::optional(std::move(range)) : std::nullopt;
}

AddressRange::AddressRange(AddressRange&& other) noexcept
    : address_(std::exchange(other.address_, 0)),
      size_(other.size_),
      mappings_(std::move(other.mappings_)) {}

AddressRange::~AddressRange() {
  for (const auto& [address, bytes] : mappings_) {
    driver().unmap(address, bytes);
  }
  if (address_ != 0) {
    driver().address_free(address_, size_);
  }
}

void AddressRange::abandon() {
  address_ = 0;
  mappings_.clear();
}

void AddressRange::map(CUdeviceptr address, std::size_t bytes, const Block& block, CUdevice device,
                       CUmemAccess_flags access) {
  check(driver().map(address, bytes, 0, block.get(), 0), "map GPU memory");
  mappings_.emplace_back(address, bytes);
  const CUmemAccessDesc description{properties(device).location, access};
  check(driver().set_access(address, bytes, &description, 1), "map GPU memory");
}

}  // namespace hone::cuda
