#include <algorithm>

#include "launcher/standin_runtime/runtime.hpp"

namespace standin_runtime {
namespace {

/// cudaMemcpyKind
enum class Direction : int { to_device = 1, to_host = 2, on_device = 3 };

/// cudaExtent
struct Extent {
  std::size_t width, height, depth;

  [[nodiscard]] std::size_t count() const {
    return width * std::max<std::size_t>(height, 1) * std::max<std::size_t>(depth, 1);
  }
};

/// cudaPitchedPtr
struct Pitched {
  CUdeviceptr address;
  std::size_t pitch, width, height;
};

int allocate(const char* door, CUdeviceptr* address, std::size_t bytes, CUstream stream = nullptr) {
  trace(door, stream);
  return attempt([&] { check(cuda().allocate(address, bytes)); });
}

void copy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, Direction direction,
          CUstream stream) {
  switch (direction) {
    case Direction::to_device:
      return check(cuda().copy_to_device(to, reinterpret_cast<void*>(from), bytes, stream));
    case Direction::to_host:
      return check(cuda().copy_to_host(reinterpret_cast<void*>(to), from, bytes, stream));
    case Direction::on_device:
      return check(cuda().copy_on_device(to, from, bytes, stream));
  }
  throw CUresult{CUDA_ERROR_NOT_SUPPORTED};
}

void copy_and_wait(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, Direction direction,
                   CUstream stream = nullptr) {
  copy(to, from, bytes, direction, stream);
  check(cuda().stream_synchronize(stream));
}

}  // namespace

RUNTIME_API int cudaMalloc(CUdeviceptr* address, std::size_t bytes) {
  return allocate(__func__, address, bytes);
}

RUNTIME_API int cudaMallocPitch(CUdeviceptr* address, std::size_t* pitch, std::size_t width,
                                std::size_t height) {
  *pitch = width;
  return allocate(__func__, address, width * height);
}

RUNTIME_API int cudaMalloc3D(Pitched* pitched, Extent extent) {
  *pitched = {0, extent.width, extent.width, extent.height};
  return allocate(__func__, &pitched->address, extent.count());
}

// An array is plain memory, with one byte for each element.
RUNTIME_API int cudaMallocArray(CUdeviceptr* array, const void* /*format*/, std::size_t width,
                                std::size_t height, unsigned /*flags*/) {
  return allocate(__func__, array, Extent{width, height, 1}.count());
}

RUNTIME_API int cudaMalloc3DArray(CUdeviceptr* array, const void* /*format*/, Extent extent,
                                  unsigned /*flags*/) {
  return allocate(__func__, array, extent.count());
}

RUNTIME_API int cudaMallocAsync(CUdeviceptr* address, std::size_t bytes, CUstream stream) {
  return allocate(__func__, address, bytes, stream);
}

RUNTIME_API int cudaMallocAsync_ptsz(CUdeviceptr* address, std::size_t bytes, CUstream stream) {
  return allocate(__func__, address, bytes, stream);
}

RUNTIME_API int cudaMallocFromPoolAsync(CUdeviceptr* address, std::size_t bytes, void* /*pool*/,
                                        CUstream stream) {
  return allocate(__func__, address, bytes, stream);
}

RUNTIME_API int cudaMallocFromPoolAsync_ptsz(CUdeviceptr* address, std::size_t bytes,
                                             void* /*pool*/, CUstream stream) {
  return allocate(__func__, address, bytes, stream);
}

RUNTIME_API int cudaMallocManaged(CUdeviceptr* address, std::size_t bytes, unsigned flags) {
  return attempt([&] { check(cuda().managed_allocate(address, bytes, flags)); });
}

RUNTIME_API int cudaHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  return attempt([&] { check(cuda().host_allocate(address, bytes, CU_MEMHOSTALLOC_DEVICEMAP)); });
}

RUNTIME_API int cudaFree(CUdeviceptr address) {
  return attempt([&] {
    const Driver& driver = cuda();
    check(address != 0 ? driver.free(address) : CUDA_SUCCESS);
  });
}

RUNTIME_API int cudaMemset(CUdeviceptr address, int value, std::size_t bytes) {
  return attempt(
      [&] { check(cuda().fill(address, static_cast<unsigned char>(value), bytes, nullptr)); });
}

RUNTIME_API int cudaMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                           Direction direction) {
  return attempt([&] { copy_and_wait(to, from, bytes, direction); });
}

RUNTIME_API int cudaMemcpy_ptds(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                                Direction direction) {
  return attempt([&] { copy_and_wait(to, from, bytes, direction, CU_STREAM_PER_THREAD); });
}

RUNTIME_API int cudaMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                                Direction direction, CUstream stream) {
  return attempt([&] { copy(to, from, bytes, direction, stream); });
}

RUNTIME_API int cudaMemcpyToSymbol(const void* symbol, CUdeviceptr from, std::size_t bytes,
                                   std::size_t offset, Direction direction) {
  return attempt([&] { copy_and_wait(address_of(symbol) + offset, from, bytes, direction); });
}

RUNTIME_API int cudaMemcpyToSymbolAsync(const void* symbol, CUdeviceptr from, std::size_t bytes,
                                        std::size_t offset, Direction direction, CUstream stream) {
  return attempt([&] { copy(address_of(symbol) + offset, from, bytes, direction, stream); });
}

RUNTIME_API int cudaMemcpyToSymbol_ptds(const void* symbol, CUdeviceptr from, std::size_t bytes,
                                        std::size_t offset, Direction direction) {
  return attempt([&] {
    copy_and_wait(address_of(symbol) + offset, from, bytes, direction, CU_STREAM_PER_THREAD);
  });
}

RUNTIME_API int cudaMemcpyToSymbolAsync_ptsz(const void* symbol, CUdeviceptr from,
                                             std::size_t bytes, std::size_t offset,
                                             Direction direction, CUstream stream) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, direction,
                                 stream != nullptr ? stream : CU_STREAM_PER_THREAD);
}

RUNTIME_API int cudaMemcpyFromSymbol(CUdeviceptr to, const void* symbol, std::size_t bytes,
                                     std::size_t offset, Direction direction) {
  return attempt([&] { copy_and_wait(to, address_of(symbol) + offset, bytes, direction); });
}

}  // namespace standin_runtime
