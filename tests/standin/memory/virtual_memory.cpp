// cuMemCreate and its family. A block of physical memory is a memfd.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "standin/device.hpp"
#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"

namespace standin {
namespace {

constexpr auto posix_descriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

struct Block {
  Block(std::size_t size, std::size_t charged) : bytes(size), charge(charged) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { close(descriptor); }

  std::size_t bytes;
  Charge charge;
  int descriptor = -1;
  bool exportable = false;
};

struct Reservation {
  std::size_t bytes;
};

struct VirtualMemory {
  std::map<CUmemGenericAllocationHandle, std::shared_ptr<Block>> blocks;
  CUmemGenericAllocationHandle last_handle = 0;
  std::map<CUdeviceptr, Reservation> reservations;
  /// A block lives until it is both released and unmapped.
  std::map<CUdeviceptr, std::shared_ptr<Block>> mapped;
};

void add_block(CUmemGenericAllocationHandle* handle, std::shared_ptr<Block> block) {
  give(handle, ++the<VirtualMemory>().last_handle);
  the<VirtualMemory>().blocks[*handle] = std::move(block);
}

std::shared_ptr<Block> block_of(CUmemGenericAllocationHandle handle) {
  require(the<VirtualMemory>().blocks.contains(handle));
  return the<VirtualMemory>().blocks[handle];
}

void check_location(const CUmemLocation& location) {
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  check_device(location.id);
}

bool is_on_host(const CUmemAllocationProp& properties) {
  constexpr int host_numa = 3;
  return static_cast<int>(properties.location.type) == host_numa;
}

void check_properties(const CUmemAllocationProp* properties) {
  require(properties != nullptr && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (!is_on_host(*properties)) {
    check_location(properties->location);
  }
}

bool whole_pages(std::size_t bytes) { return bytes != 0 && bytes % page_bytes == 0; }

/// The mappings that make up exactly this range.
auto whole_mappings(CUdeviceptr address, std::size_t bytes) {
  auto& regions = the<Regions>();
  CUdeviceptr end = address;
  while (end < address + bytes) {
    require(the<VirtualMemory>().mapped.contains(end));
    end += regions.at(end).bytes;
  }
  require(bytes != 0 && end == address + bytes);
  return std::ranges::subrange(regions.find(address), regions.lower_bound(end));
}

void* checked_mmap(CUdeviceptr address, std::size_t bytes, int protection, int flags, int file) {
  void* const mapped = mmap(host_pointer(address), bytes, protection, flags, file, 0);
  require(mapped != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return mapped;
}

}  // namespace

void api::granularity(std::size_t* bytes, const CUmemAllocationProp* properties,
                      CUmemAllocationGranularity_flags /*option*/) {
  check_properties(properties);
  give(bytes, page_bytes);
}

void api::block_create(CUmemGenericAllocationHandle* handle, std::size_t bytes,
                       const CUmemAllocationProp* properties, unsigned long long flags) {
  check_properties(properties);
  require(whole_pages(bytes) && flags == 0);
  auto block = std::make_shared<Block>(bytes, is_on_host(*properties) ? 0 : bytes);
  block->exportable = (properties->requestedHandleTypes & posix_descriptor) != 0;
  block->descriptor = memfd_create("standin-block", MFD_CLOEXEC);
  require(ftruncate(block->descriptor, static_cast<off_t>(bytes)) == 0, CUDA_ERROR_OUT_OF_MEMORY);
  void* const view =
      checked_mmap(0, bytes, PROT_WRITE, MAP_SHARED | MAP_POPULATE, block->descriptor);
  std::memset(view, fresh_byte, bytes);
  munmap(view, bytes);
  add_block(handle, std::move(block));
}

void api::block_release(CUmemGenericAllocationHandle handle) {
  require(the<VirtualMemory>().blocks.erase(handle) == 1);
}

void api::block_export(void* shareable, CUmemGenericAllocationHandle handle,
                       CUmemAllocationHandleType type, unsigned long long flags) {
  const auto block = block_of(handle);
  require(shareable != nullptr && type == posix_descriptor && block->exportable && flags == 0);
  const int descriptor = fcntl(block->descriptor, F_DUPFD_CLOEXEC, 0);
  require(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  *static_cast<int*>(shareable) = descriptor;
}

void api::block_import(CUmemGenericAllocationHandle* handle, void* shareable,
                       CUmemAllocationHandleType type) {
  const auto descriptor = static_cast<int>(reinterpret_cast<std::intptr_t>(shareable));
  struct stat status {};
  require(type == posix_descriptor && fstat(descriptor, &status) == 0 &&
          whole_pages(status.st_size));
  auto block = std::make_shared<Block>(status.st_size, 0);
  block->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  require(block->descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  add_block(handle, std::move(block));
}

void api::address_reserve(CUdeviceptr* address, std::size_t bytes, std::size_t alignment,
                          CUdeviceptr hint, unsigned long long flags) {
  require(address != nullptr && whole_pages(bytes) && (alignment & (alignment - 1)) == 0 &&
          hint % page_bytes == 0 && flags == 0);
  // The real driver moves a hint up to the next 32 MiB.
  constexpr std::size_t hint_step = std::size_t{32} << 20;
  *address = reserve_pages(bytes, std::max(alignment, page_bytes),
                           (hint + hint_step - 1) / hint_step * hint_step);
  the<VirtualMemory>().reservations[*address] = {bytes};
}

void api::address_free(CUdeviceptr address, std::size_t bytes) {
  auto& memory = the<VirtualMemory>();
  const auto found = memory.reservations.find(address);
  require(found != memory.reservations.end() && found->second.bytes == bytes);
  require(memory.mapped.lower_bound(address) == memory.mapped.lower_bound(address + bytes));
  memory.reservations.erase(found);
  release_pages(address);
}

void api::map(CUdeviceptr address, std::size_t bytes, std::size_t offset,
              CUmemGenericAllocationHandle handle, unsigned long long flags) {
  auto& memory = the<VirtualMemory>();
  auto& regions = the<Regions>();
  const auto block = block_of(handle);
  require(whole_pages(bytes) && address % page_bytes == 0 && flags == 0);
  require(offset == 0 && bytes == block->bytes, CUDA_ERROR_NOT_SUPPORTED);
  const auto range = find_holder(memory.reservations, address);
  require(range != memory.reservations.end() &&
          address + bytes <= range->first + range->second.bytes);
  require(find_holder(regions, address) == regions.end() &&
          first_gap(regions, address, bytes, page_bytes) == address);
  checked_mmap(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, block->descriptor);
  memory.mapped[address] = block;
  regions[address] = {.bytes = bytes,
                      .kind = Kind::mapping,
                      .access = CU_MEM_ACCESS_FLAGS_PROT_NONE,
                      .range_start = range->first,
                      .range_bytes = range->second.bytes,
                      .block = reinterpret_cast<std::uintptr_t>(block.get())};
}

void api::unmap(CUdeviceptr address, std::size_t bytes) {
  const auto mappings = whole_mappings(address, bytes);
  checked_mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
  for (const auto& [start, region] : mappings) {
    the<VirtualMemory>().mapped.erase(start);
  }
  the<Regions>().erase(mappings.begin(), mappings.end());
}

void api::set_access(CUdeviceptr address, std::size_t bytes, const CUmemAccessDesc* access,
                     std::size_t count) {
  require(access != nullptr && count == 1);
  check_location(access->location);
  for (auto& [start, region] : whole_mappings(address, bytes)) {
    region.access = access->flags;
  }
  static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
  require(mprotect(host_pointer(address), bytes, access->flags) == 0);
}

}  // namespace standin
