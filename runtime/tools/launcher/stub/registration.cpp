#include <cstdlib>

#include "tools/launcher/stub/stub.hpp"

extern "C" int cudaGetFuncBySymbol(void** function, const void* host_function);

// All of this runs in the object's constructor, and so in one thread.
namespace hone_stub {
namespace {

/// As in fatbinary_section.h.
struct FatbinWrapper {
  int magic;
  int version;
  const void* data;
};
constexpr int wrapper_magic = 0x466243b1;

const void* fatbin = nullptr;
HoneUnit unit{};

int find_function(void** function, const void* host_function) {
  const bool was_clean = cudaPeekAtLastError() == success;
  const int result = cudaGetFuncBySymbol(function, host_function);
  if (result != success && was_clean) {
    cudaGetLastError();
  }
  return result;
}

void remove_unit() { interposer()->remove_unit(&unit); }

/// False if libhone could not be told when the unit goes.
bool open_unit() {
  // In a shared library, atexit also serves dlclose.
  if (unit.find_function == nullptr && std::atexit(remove_unit) == 0) {
    unit = {index_start(), payload.index_bytes, find_function};
  }
  return unit.find_function != nullptr;
}

}  // namespace

HONE_WRAP(void**, __cudaRegisterFatBinary, void* image) {
  const auto* const wrapper = static_cast<const FatbinWrapper*>(image);
  fatbin = wrapper != nullptr && wrapper->magic == wrapper_magic ? wrapper->data : nullptr;
  return __real___cudaRegisterFatBinary(image);
}

HONE_WRAP(void, __cudaRegisterFunction, void** module, const char* host_function,
          char* device_function, const char* symbol, int thread_limit, void* thread, void* block,
          void* block_size, void* grid_size, int* warp_size) {
  __real___cudaRegisterFunction(module, host_function, device_function, symbol, thread_limit,
                                thread, block, block_size, grid_size, warp_size);
  if (const HoneInterposer* const hone = interposer(); hone != nullptr && open_unit()) {
    hone->add_kernel(&unit, host_function, symbol, fatbin);
  }
}

}  // namespace hone_stub
