#pragma once

#include <cstddef>

#include "interpose/abi.h"

// What `hone nvcc` adds to an object. It may need nothing but libc and the CUDA runtime, so it has
// no exceptions, no guarded statics and no inline function that could be emitted.
//
// Each file is a member of an archive, and an object gets only the members that it needs. Functions
// share a file only if every CUDA runtime that has one of them has all.

/// Begins the function that takes an object's calls of `name`, and declares the runtime's own as
/// __real_name. graft.cpp lists the names.
#define HONE_WRAP(Result, name, ...)            \
  extern "C" Result __real_##name(__VA_ARGS__); \
  extern "C" Result __wrap_##name(__VA_ARGS__)

// Every object has its own copy of these names, which graft.cpp makes local.
#pragma GCC visibility push(hidden)
namespace hone_stub {

constexpr int success = 0;

/// The start of a section that graft.cpp fills. The index follows, and then libhone's path.
struct alignas(16) Payload {
  std::size_t index_bytes;
  std::size_t library_bytes;  ///< with the final 0
};
extern const Payload payload;

[[nodiscard]] const char* index_start();

/// The address of `not_loaded` at first, and then what load() has returned.
extern const HoneInterposer* loaded;
extern const HoneInterposer not_loaded;

[[nodiscard, gnu::cold]] const HoneInterposer* load();

/// Null in a program that stays plain.
[[nodiscard, gnu::always_inline]] inline const HoneInterposer* interposer() {
  const HoneInterposer* const known = __atomic_load_n(&loaded, __ATOMIC_ACQUIRE);
  return known != &not_loaded ? known : load();
}

}  // namespace hone_stub
#pragma GCC visibility pop

extern "C" int cudaGetLastError();
extern "C" int cudaPeekAtLastError();
