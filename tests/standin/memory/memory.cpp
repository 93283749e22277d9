// Allocation. As on a real driver, small allocations share a page and large ones have their own.

#include "standin/memory/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "standin/memory/address_space.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

constexpr std::size_t allocation_alignment = 512;
constexpr std::size_t largest_shared = page_bytes / 2;
constexpr std::size_t total_bytes = std::size_t{80} << 30U;

struct Chunk {
  std::size_t bytes;
  Kind kind;
  const Context* context;
  bool shared;
  std::unique_ptr<Charge> charge;
};
using Chunks = std::map<CUdeviceptr, Chunk>;

std::size_t charged_bytes = 0;
unsigned long long last_id = 0;

std::size_t free_bytes() {
  const std::size_t capacity = std::min(settings::free_memory(), total_bytes);
  return capacity - std::min(capacity, charged_bytes);
}

CUdeviceptr new_chunk(std::size_t wanted, Kind kind, const Context& context) {
  require(wanted <= total_bytes, CUDA_ERROR_OUT_OF_MEMORY);
  const std::size_t bytes = round_up(wanted, page_bytes);
  auto charge = std::make_unique<Charge>(kind == Kind::device ? bytes : 0);
  const CUdeviceptr address = reserve_pages(bytes);
  if (mprotect(host_pointer(address), bytes, PROT_READ | PROT_WRITE) != 0) {
    release_pages(address);
    throw Failure{CUDA_ERROR_OUT_OF_MEMORY};
  }
  the<Chunks>()[address] = {bytes, kind, &context, wanted <= largest_shared, std::move(charge)};
  return address;
}

CUdeviceptr find_room(std::size_t bytes, Kind kind, const Context& context) {
  for (const auto& [start, chunk] : the<Chunks>()) {
    if (bytes <= largest_shared && chunk.shared && chunk.kind == kind &&
        chunk.context == &context) {
      const CUdeviceptr address = first_gap(the<Regions>(), start, bytes, allocation_alignment);
      if (address + bytes <= start + chunk.bytes) {
        return address;
      }
    }
  }
  return new_chunk(bytes, kind, context);
}

void free_one_of(CUdeviceptr address, std::initializer_list<Kind> kinds) {
  if (address == 0) {
    return;
  }
  const auto found = the<Regions>().find(address);
  require(found != the<Regions>().end() && std::ranges::count(kinds, found->second.kind) != 0);
  deallocate(address);
}

}  // namespace

Charge::Charge(std::size_t bytes) : bytes_(bytes) {
  require(bytes <= free_bytes(), CUDA_ERROR_OUT_OF_MEMORY);
  charged_bytes += bytes;
}

Charge::~Charge() { charged_bytes -= bytes_; }

CUdeviceptr allocate(std::size_t bytes, Kind kind) {
  Context& context = current_context();
  require(bytes != 0);
  const CUdeviceptr address = find_room(bytes, kind, context);
  std::memset(host_pointer(address), fresh_byte, bytes);
  the<Regions>()[address] = {.bytes = bytes,
                             .kind = kind,
                             .context = &context,
                             .range_start = address,
                             .range_bytes = bytes,
                             .id = ++last_id};
  return address;
}

void deallocate(CUdeviceptr address) {
  auto& regions = the<Regions>();
  regions.erase(address);
  const auto chunk = find_holder(the<Chunks>(), address);
  if (regions.lower_bound(chunk->first) ==
      regions.lower_bound(chunk->first + chunk->second.bytes)) {
    release_pages(chunk->first);
    the<Chunks>().erase(chunk);
  }
}

void free_all_of(const Context& context) {
  std::vector<CUdeviceptr> owned;
  for (const auto& [address, region] : the<Regions>()) {
    if (region.context == &context) {
      owned.push_back(address);
    }
  }
  std::ranges::for_each(owned, deallocate);
}

void api::memory_info(std::size_t* available, std::size_t* total) {
  current_context();
  give(available, free_bytes());
  give(total, total_bytes);
}

void api::allocate(CUdeviceptr* address, std::size_t bytes) {
  give(address, standin::allocate(bytes, Kind::device));
}

void api::managed_allocate(CUdeviceptr* address, std::size_t bytes, unsigned flags) {
  require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
  give(address, standin::allocate(bytes, Kind::managed));
}

void api::free(CUdeviceptr address) { free_one_of(address, {Kind::device, Kind::managed}); }

void api::host_allocate(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  give(pointer, host_pointer(standin::allocate(bytes, Kind::host)));
}

void api::host_free(void* pointer) {
  free_one_of(reinterpret_cast<CUdeviceptr>(pointer), {Kind::host});
}

}  // namespace standin
