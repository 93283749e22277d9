// A libhone that prints what the stub tells it, and makes every launch the plain one.

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include "interpose/abi.h"

namespace {

struct Kernel {
  const HoneUnit* unit = nullptr;
  const void* host_function = nullptr;
  std::string symbol = "unknown";
};

/// By host function and by handle.
std::map<const void*, Kernel>& kernels() {
  static auto* const all = new std::map<const void*, Kernel>;
  return *all;
}

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

void add_kernel(const HoneUnit* unit, const void* host_function, const char* symbol,
                const void* fatbin) {
  kernels()[host_function] = {unit, host_function, symbol};
  const char* const image = fatbin == nullptr                                 ? "none"
                            : std::memcmp(fatbin, "\x50\xed\x55\xba", 4) == 0 ? "sound"
                                                                              : "wrong";
  std::printf("hone add_kernel %s fatbin=%s index=%s\n", symbol, image,
              unit->index_bytes > 0 ? "some" : "empty");
}

void add_handle(const void* handle, const void* host_function) {
  kernels()[handle] = kernels()[host_function];
}

void remove_unit(const HoneUnit* /*unit*/) { std::puts("hone remove_unit"); }

int launch(const HoneLaunch* asked) {
  const Kernel& kernel = kernels()[asked->kernel];
  std::printf("hone launch %s grid=%ux%ux%u block=%ux%ux%u shared=%zu stream=%zu kind=%d\n",
              kernel.symbol.c_str(), asked->grid[0], asked->grid[1], asked->grid[2],
              asked->block[0], asked->block[1], asked->block[2], asked->shared_bytes,
              reinterpret_cast<std::size_t>(asked->stream), asked->kind);
  if (is_set("LOGGING_FINDS")) {
    void* function = nullptr;
    const int known = kernel.unit->find_function(&function, kernel.host_function);
    const bool has_function = function != nullptr;
    const int unknown = kernel.unit->find_function(&function, asked);
    std::printf("hone find known=%d function=%d unknown=%d\n", known, has_function, unknown);
  }
  return is_set("LOGGING_REFUSES") ? 701 : asked->plain(asked);
}

void attributes_changed(const void* kernel) {
  std::printf("hone attributes_changed %s\n", kernels()[kernel].symbol.c_str());
}

int release_memory() {
  std::puts("hone release_memory");
  return is_set("LOGGING_RELEASES") && unsetenv("STANDIN_FREE_MEMORY") == 0 ? 1 : 0;
}

void before_reset() { std::puts("hone before_reset"); }

void variable_written(const void* variable, size_t offset, const void* source, size_t bytes) {
  std::printf("hone variable_written known=%d offset=%zu first=%d bytes=%zu\n", variable != nullptr,
              offset, source != nullptr ? *static_cast<const int*>(source) : -1, bytes);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) const HoneInterposer* hone_interposer_v2() {
  static const HoneInterposer interposer{add_kernel,   add_handle,         remove_unit,
                                         launch,       attributes_changed, release_memory,
                                         before_reset, variable_written};
  errno = ENOTTY;
  return is_set("LOGGING_DECLINES") ? nullptr : &interposer;
}
