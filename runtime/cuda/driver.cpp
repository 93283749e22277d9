#include "cuda/driver.hpp"

#include <dlfcn.h>

#include <atomic>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::cuda {
namespace {

constexpr int oldest_driver = 12010;

void* open_library() { return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL); }

std::string describe(const Driver& api, CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (api.error_name(result, &name) != CUDA_SUCCESS ||
      api.error_string(result, &text) != CUDA_SUCCESS) {
    // Once it has shut down, the driver cannot even name that.
    return result == CUDA_ERROR_DEINITIALIZED ? "CUDA_ERROR_DEINITIALIZED (the process is exiting)"
                                              : cat("CUDA error ", static_cast<int>(result));
  }
  return cat(name, " (", text, ')');
}

}  // namespace

Driver load_driver() {
  void* const library = open_library();
  if (library == nullptr) {
    throw UnavailableError(cat("no NVIDIA driver: ", dlerror(),
                               ". Install the driver, or in a container pass --gpus all"));
  }
  const auto find =
      reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(library, "cuGetProcAddress_v2"));
  if (const int version = driver_version(); find == nullptr || version < oldest_driver) {
    throw UnavailableError(cat("the NVIDIA driver supports CUDA ", version / 1000, '.',
                               version % 1000 / 10,
                               ", but hone needs 12.1 or later. Install driver 530 or later"));
  }
  const auto resolve = [&](const char* name, int version) {
    void* function = nullptr;
    find(name, &function, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    if (function == nullptr) {
      throw UnavailableError(cat("the NVIDIA driver has no ", name, ". Install a newer one"));
    }
    return function;
  };
  Driver api;
#define HONE_RESOLVE(member, name, version) \
  api.member = reinterpret_cast<decltype(api.member)>(resolve(#name, version));
  HONE_DRIVER_FUNCTIONS(HONE_RESOLVE)
#undef HONE_RESOLVE
  if (const CUresult result = api.init(0); result != CUDA_SUCCESS) {
    throw UnavailableError(cat("no GPU: the NVIDIA driver answered ", describe(api, result),
                               ". Check nvidia-smi and CUDA_VISIBLE_DEVICES"));
  }
  return api;
}

int driver_version() noexcept {
  // Kept, so that hone's own threads need not wait for the loader's lock.
  static std::atomic<PFN_cuDriverGetVersion_v2020> ask = nullptr;
  if (void* const library = ask == nullptr ? open_library() : nullptr) {
    ask = reinterpret_cast<PFN_cuDriverGetVersion_v2020>(dlsym(library, "cuDriverGetVersion"));
  }
  int version = 0;
  return ask != nullptr && ask.load()(&version) == CUDA_SUCCESS ? version : 0;
}

std::string error_text(CUresult result) { return describe(driver(), result); }

void fail(CUresult result, const char* action) {
  throw DriverError(cat("cannot ", action, ": ", error_text(result)), result);
}

}  // namespace hone::cuda
