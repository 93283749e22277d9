#include "tools/launcher/stub/stub.hpp"

extern "C" int cudaGetSymbolAddress(void** address, const void* symbol);

namespace hone_stub {
namespace {

constexpr int from_device = 3;  // cudaMemcpyDeviceToDevice

template <class Real, class... Stream>
int copy_to_symbol(Real real, const void* symbol, const void* source, std::size_t bytes,
                   std::size_t offset, int direction, Stream... stream) {
  const int result = real(symbol, source, bytes, offset, direction, stream...);
  const HoneInterposer* const hone = interposer();
  if (hone == nullptr || result != success || bytes == 0) {
    return result;
  }
  const bool was_clean = cudaPeekAtLastError() == success;
  if (void* address = nullptr; cudaGetSymbolAddress(&address, symbol) == success) {
    hone->variable_written(address, offset, direction != from_device ? source : nullptr, bytes);
  } else if (was_clean) {
    cudaGetLastError();
  }
  return result;
}

}  // namespace

HONE_WRAP(int, cudaMemcpyToSymbol, const void* symbol, const void* source, std::size_t bytes,
          std::size_t offset, int direction) {
  return copy_to_symbol(__real_cudaMemcpyToSymbol, symbol, source, bytes, offset, direction);
}

HONE_WRAP(int, cudaMemcpyToSymbol_ptds, const void* symbol, const void* source, std::size_t bytes,
          std::size_t offset, int direction) {
  return copy_to_symbol(__real_cudaMemcpyToSymbol_ptds, symbol, source, bytes, offset, direction);
}

HONE_WRAP(int, cudaMemcpyToSymbolAsync, const void* symbol, const void* source, std::size_t bytes,
          std::size_t offset, int direction, void* stream) {
  return copy_to_symbol(__real_cudaMemcpyToSymbolAsync, symbol, source, bytes, offset, direction,
                        stream);
}

HONE_WRAP(int, cudaMemcpyToSymbolAsync_ptsz, const void* symbol, const void* source,
          std::size_t bytes, std::size_t offset, int direction, void* stream) {
  return copy_to_symbol(__real_cudaMemcpyToSymbolAsync_ptsz, symbol, source, bytes, offset,
                        direction, stream);
}

}  // namespace hone_stub
