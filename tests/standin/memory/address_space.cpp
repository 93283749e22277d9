#include "standin/memory/address_space.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "standin/api.hpp"

namespace standin {
namespace {

struct Pages {
  std::size_t bytes;
};
using Taken = std::map<CUdeviceptr, Pages>;

// Each process takes its addresses from an area of its own, far from where Linux and
// AddressSanitizer put anything. So another process can reserve them, whatever it has allocated.
CUdeviceptr own_area() {
  constexpr CUdeviceptr area_bytes = CUdeviceptr{8} << 30U;
  // ThreadSanitizer leaves a program only the lowest 512 GiB of that.
  if (dlsym(RTLD_DEFAULT, "__tsan_init") != nullptr) {
    return (2 + getpid() % 61) * area_bytes;
  }
  return 0x2000'0000'0000 + getpid() % 4093 * area_bytes;
}

CUdeviceptr map_near(CUdeviceptr address, std::size_t bytes) {
  void* const mapped = mmap(host_pointer(address), bytes, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(mapped != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return reinterpret_cast<CUdeviceptr>(mapped);
}

bool map_at(CUdeviceptr address, std::size_t bytes) {
  const CUdeviceptr mapped = map_near(address, bytes);
  if (mapped != address) {
    munmap(host_pointer(mapped), bytes);
  }
  return mapped == address;
}

CUdeviceptr map_anywhere(std::size_t bytes, std::size_t alignment) {
  const CUdeviceptr mapped = map_near(0, bytes + alignment);
  const CUdeviceptr address = round_up(mapped, alignment);
  munmap(host_pointer(mapped), address - mapped);
  munmap(host_pointer(address + bytes), mapped + alignment - address);
  return address;
}

}  // namespace

CUdeviceptr reserve_pages(std::size_t bytes, std::size_t alignment, CUdeviceptr hint) {
  CUdeviceptr address = hint;
  if (hint == 0 || hint % alignment != 0 || !map_at(hint, bytes)) {
    address = first_gap(the<Taken>(), own_area(), bytes, alignment);
    if (!map_at(address, bytes)) {
      address = map_anywhere(bytes, alignment);
    }
  }
  the<Taken>()[address] = {bytes};
  return address;
}

void release_pages(CUdeviceptr address) {
  munmap(host_pointer(address), the<Taken>().at(address).bytes);
  the<Taken>().erase(address);
}

}  // namespace standin
