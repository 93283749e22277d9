// The library's exported functions, and the table behind cuGetProcAddress.

#include <cstdio>
#include <exception>
#include <string_view>

#include "standin/api.hpp"
#include "standin/device.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

template <auto body>
struct Entry;

template <class... Parameters, void (*body)(Parameters...)>
struct Entry<body> {
  template <bool needs_init>
  static CUresult call(Parameters... arguments) noexcept {
    try {
      const std::lock_guard lock(the<std::mutex>());
      require(!needs_init || initialised(), CUDA_ERROR_NOT_INITIALIZED);
      body(arguments...);
      return CUDA_SUCCESS;
    } catch (const Failure& failure) {
      return failure.result;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "stand-in driver: %s\n", error.what());
      return CUDA_ERROR_UNKNOWN;
    }
  }
};

constexpr bool needs_init(std::string_view name) {
  return name != "cuInit" && name != "cuDriverGetVersion" && !name.starts_with("cuGetError");
}

// Another version of a function may have another signature, so only the exact one is served.
void* find_function(std::string_view symbol, int wanted_version) {
#define STANDIN_FIND(member, name, version)                                        \
  if (symbol == #name && wanted_version == (version)) {                            \
    return reinterpret_cast<void*>(&Entry<&api::member>::call<needs_init(#name)>); \
  }
  STANDIN_FUNCTIONS(STANDIN_FIND)
#undef STANDIN_FIND
  return nullptr;
}

void get_proc_address(const char* symbol, void** function, int version,
                      CUdriverProcAddressQueryResult* status) {
  require(symbol != nullptr && version <= settings::driver_version());
  give(function, find_function(symbol, version));
  if (status != nullptr) {
    *status =
        *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  }
}

}  // namespace

void unsupported(const std::string& why) {
  std::fprintf(stderr, "stand-in driver: %s\n", why.c_str());
  throw Failure{CUDA_ERROR_NOT_SUPPORTED};
}

}  // namespace standin

#define STANDIN_EXPORT extern "C" __attribute__((visibility("default")))

STANDIN_EXPORT void hone_standin_marker() {}

STANDIN_EXPORT CUresult cuInit(unsigned flags) {
  return standin::Entry<&standin::api::init>::call<false>(flags);
}

STANDIN_EXPORT CUresult cuDriverGetVersion(int* version) {
  return standin::Entry<&standin::api::driver_version>::call<false>(version);
}

STANDIN_EXPORT CUresult cuGetProcAddress_v2(const char* symbol, void** function, int version,
                                            cuuint64_t /*flags*/,
                                            CUdriverProcAddressQueryResult* status) {
  return standin::Entry<&standin::get_proc_address>::call<false>(symbol, function, version, status);
}
