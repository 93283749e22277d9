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

}  // namespace

std::shared_ptr<void> allocate(std::size_t count, std::size_t element_size) {
  if (count > SIZE_MAX / element_size) {
    throw ArgumentError(cat("no buffer can hold ", count, " elements"));
  }
  (void)cuda::enter_context();
  if (count == 0) {
    return nullptr;
  }
  const auto memory = std::make_shared<cuda::DeviceMemory>(cuda::allocate(count * element_size));
  cuda::fill(memory->get(), 0, count * element_size, nullptr);
  cuda::synchronize(nullptr);
  return {memory, reinterpret_cast<void*>(memory->get())};  // NOLINT(performance-no-int-to-ptr)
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
