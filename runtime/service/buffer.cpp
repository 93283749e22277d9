#include "hone/buffer.hpp"

#include <cstdint>

#include "cuda/device.hpp"
#include "cuda/handles.hpp"
#include "support/text.hpp"

namespace hone::detail {
namespace {

void wait_for_context() {
  (void)cuda::enter_context();
  cuda::check(cuda::driver().context_synchronize(), "finish the GPU's work");
}

/// No two allocations of a process have the same. 0 if there is none at the address.
unsigned long long allocation_id(CUdeviceptr address) {
  unsigned long long id = 0;
  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void* answer = &id;
  cuda::driver().pointer_attributes(1, &asked, &answer, address);
  return id;
}

/// After cudaDeviceReset the memory has gone, and its address may be another's.
struct Allocation {
  explicit Allocation(std::size_t bytes)
      : memory(cuda::allocate(bytes)), id(allocation_id(memory.get())) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    if (allocation_id(memory.get()) != id) {
      memory.abandon();
    }
  }

  cuda::DeviceMemory memory;
  unsigned long long id;
};

}  // namespace

std::shared_ptr<void> allocate(std::size_t count, std::size_t element_size) {
  if (count > SIZE_MAX / element_size) {
    throw ArgumentError(cat("no buffer can hold ", count, " elements"));
  }
  (void)cuda::enter_context();
  if (count == 0) {
    return nullptr;
  }
  const auto owner = std::make_shared<Allocation>(count * element_size);
  cuda::fill(owner->memory.get(), 0, count * element_size, nullptr);
  cuda::synchronize(nullptr);
  return {owner,
          reinterpret_cast<void*>(owner->memory.get())};  // NOLINT(performance-no-int-to-ptr)
}

void upload(void* device, const void* host, std::size_t bytes) {
  wait_for_context();
  cuda::upload(reinterpret_cast<CUdeviceptr>(device), host, bytes, nullptr);
  cuda::synchronize(nullptr);
}

void download(void* host, const void* device, std::size_t bytes) {
  wait_for_context();
  cuda::download(host, reinterpret_cast<CUdeviceptr>(device), bytes, nullptr);
}

}  // namespace hone::detail
