#include <cstring>

#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"
#include "standin/stream.hpp"

namespace standin {
namespace {

const std::byte* readable(CUdeviceptr address, std::size_t bytes) {
  current_context();
  require(bytes <= accessible_bytes(address));
  return host_pointer(address);
}

std::byte* writable(CUdeviceptr address, std::size_t bytes) {
  current_context();
  require(bytes <= accessible_bytes(address, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
  return host_pointer(address);
}

// A transfer takes time, so that one inside a timed span shows in the result.
bool start_transfer(std::size_t bytes, CUstream stream) {
  constexpr double latency_us = 2;
  constexpr double bytes_per_us = 1 << 20;
  if (!runs_work(stream) || bytes == 0) {
    return false;
  }
  current_context().clock_us += latency_us + static_cast<double>(bytes) / bytes_per_us;
  current_context().ends_in_kernel = false;
  return true;
}

void copy(void* to, const void* from, std::size_t bytes, CUstream stream) {
  require(bytes == 0 || (to != nullptr && from != nullptr));
  if (start_transfer(bytes, stream)) {
    std::memmove(to, from, bytes);
  }
}

}  // namespace

void api::copy_to_device(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  copy(writable(to, bytes), from, bytes, stream);
}

void api::copy_to_host(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  copy(to, readable(from, bytes), bytes, stream);
}

void api::copy_on_device(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  copy(writable(to, bytes), readable(from, bytes), bytes, stream);
}

void api::fill(CUdeviceptr to, unsigned char value, std::size_t bytes, CUstream stream) {
  std::byte* const start = writable(to, bytes);
  if (start_transfer(bytes, stream)) {
    std::memset(start, value, bytes);
  }
}

}  // namespace standin
