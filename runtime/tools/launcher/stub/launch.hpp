#pragma once

#include "tools/launcher/stub/stub.hpp"

#pragma GCC visibility push(hidden)
namespace hone_stub {

struct Dim3 {
  unsigned x, y, z;
};

enum class DefaultStream { legacy, per_thread };

/// A launch, and what it lacks for `plain` to repeat the program's call.
struct Call {
  HoneLaunch launch;
  void* given;  ///< the program's own stream or configuration
};

[[nodiscard, gnu::always_inline]] inline void* given(const HoneLaunch* launch) {
  return reinterpret_cast<const Call*>(launch)->given;
}

[[nodiscard, gnu::always_inline]] inline void* driver_stream(void* stream, DefaultStream meaning) {
  constexpr std::size_t per_thread_handle = 2;
  return stream == nullptr && meaning == DefaultStream::per_thread
             ? reinterpret_cast<void*>(per_thread_handle)
             : stream;
}

using Door = int(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                 std::size_t shared_bytes, void* stream);

template <Door* Real>
static int repeat(const HoneLaunch* launch) {
  return Real(launch->kernel, {launch->grid[0], launch->grid[1], launch->grid[2]},
              {launch->block[0], launch->block[1], launch->block[2]}, launch->arguments,
              launch->shared_bytes, given(launch));
}

}  // namespace hone_stub
#pragma GCC visibility pop

/// Wraps a function that has the parameters of cudaLaunchKernel.
#define HONE_WRAP_LAUNCH(name, kind, default_stream)                                \
  HONE_WRAP(int, name, const void* kernel, Dim3 grid, Dim3 block, void** arguments, \
            std::size_t shared_bytes, void* stream) {                               \
    const HoneInterposer* const hone = interposer();                                \
    if (hone == nullptr) {                                                          \
      return __real_##name(kernel, grid, block, arguments, shared_bytes, stream);   \
    }                                                                               \
    const Call call{{kernel,                                                        \
                     {grid.x, grid.y, grid.z},                                      \
                     {block.x, block.y, block.z},                                   \
                     shared_bytes,                                                  \
                     driver_stream(stream, default_stream),                         \
                     arguments,                                                     \
                     kind,                                                          \
                     repeat<__real_##name>},                                        \
                    stream};                                                        \
    return hone->launch(&call.launch);                                              \
  }
