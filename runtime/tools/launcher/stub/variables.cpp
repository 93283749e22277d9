#include <cstdint>

#include "tools/launcher/stub/stub.hpp"

extern "C" int cudaGetSymbolAddress(void** address, const void* symbol);

namespace hone_stub {
namespace {

constexpr int from_device = 3;  // cudaMemcpyDeviceToDevice

// To tell of a copy costs a third of an asynchronous one. So of the copies to one place, libhone
// hears of the first ones and then of a few. One that it misses can cost a gain, but no result.
constexpr std::uint64_t copies_told_in_full = 256;
constexpr std::uint64_t copies_for_each_told = 64;

// Places may share a count, and threads may lose one another's.
constexpr std::size_t counts = 251;
std::uint64_t copies[counts];  // NOLINT(*-avoid-c-arrays): std::array has functions

bool is_worth_telling(const void* symbol, std::size_t offset) {
  if (offset >= HONE_FOLLOWED_BYTES) {
    return false;
  }
  std::uint64_t* const count =
      &copies[(reinterpret_cast<std::uintptr_t>(symbol) + offset) % counts];
  const std::uint64_t earlier = __atomic_load_n(count, __ATOMIC_RELAXED);
  __atomic_store_n(count, earlier + 1, __ATOMIC_RELAXED);
  return earlier < copies_told_in_full || earlier % copies_for_each_told == 0;
}

template <class Real, class... Stream>
int copy_to_symbol(Real real, const void* symbol, const void* source, std::size_t bytes,
                   std::size_t offset, int direction, Stream... stream) {
  const int result = real(symbol, source, bytes, offset, direction, stream...);
  const HoneInterposer* const hone = interposer();
  if (hone == nullptr || result != success || bytes == 0 || !is_worth_telling(symbol, offset)) {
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
