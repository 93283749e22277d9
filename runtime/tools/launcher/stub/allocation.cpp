#include "tools/launcher/stub/stub.hpp"

namespace hone_stub {
namespace {

constexpr int out_of_memory = 2;

/// cudaExtent
struct Extent {
  std::size_t width, height, depth;
};

template <class... Arguments>
int allocate(int (*real)(Arguments...), Arguments... arguments) {
  const HoneInterposer* const hone = interposer();
  if (hone == nullptr) {
    return real(arguments...);
  }
  const bool was_clean = cudaPeekAtLastError() == success;
  const int result = real(arguments...);
  if (result != out_of_memory || hone->release_memory() == 0) {
    return result;
  }
  // The runtime cannot be given back an error that the program has yet to read. The failure then
  // stands in for it, so that the program still learns that something went wrong.
  if (was_clean) {
    cudaGetLastError();
  }
  return real(arguments...);
}

}  // namespace

HONE_WRAP(int, cudaMalloc, void** pointer, std::size_t bytes) {
  return allocate(__real_cudaMalloc, pointer, bytes);
}

HONE_WRAP(int, cudaMallocPitch, void** pointer, std::size_t* pitch, std::size_t width,
          std::size_t height) {
  return allocate(__real_cudaMallocPitch, pointer, pitch, width, height);
}

HONE_WRAP(int, cudaMalloc3D, void* pitched, Extent extent) {
  return allocate(__real_cudaMalloc3D, pitched, extent);
}

HONE_WRAP(int, cudaMallocArray, void** array, const void* format, std::size_t width,
          std::size_t height, unsigned flags) {
  return allocate(__real_cudaMallocArray, array, format, width, height, flags);
}

HONE_WRAP(int, cudaMalloc3DArray, void** array, const void* format, Extent extent, unsigned flags) {
  return allocate(__real_cudaMalloc3DArray, array, format, extent, flags);
}

HONE_WRAP(int, cudaMallocAsync, void** pointer, std::size_t bytes, void* stream) {
  return allocate(__real_cudaMallocAsync, pointer, bytes, stream);
}

HONE_WRAP(int, cudaMallocAsync_ptsz, void** pointer, std::size_t bytes, void* stream) {
  return allocate(__real_cudaMallocAsync_ptsz, pointer, bytes, stream);
}

HONE_WRAP(int, cudaMallocFromPoolAsync, void** pointer, std::size_t bytes, void* pool,
          void* stream) {
  return allocate(__real_cudaMallocFromPoolAsync, pointer, bytes, pool, stream);
}

HONE_WRAP(int, cudaMallocFromPoolAsync_ptsz, void** pointer, std::size_t bytes, void* pool,
          void* stream) {
  return allocate(__real_cudaMallocFromPoolAsync_ptsz, pointer, bytes, pool, stream);
}

}  // namespace hone_stub
