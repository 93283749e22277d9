#include <cstdint>

#include "launcher/standin_runtime/runtime.hpp"

namespace standin_runtime {
namespace {

/// cudaLaunchConfig_t. Its attributes are ignored.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  CUstream stream;
};

thread_local Configuration pushed;

/// A handle is its host function with this bit set, so that nothing can take one for the other.
constexpr std::uintptr_t handle_bit = std::uintptr_t{1} << 62;

CUfunction function_behind(const void* kernel) {
  return function_of(
      reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(kernel) & ~handle_bit));
}

int launch(const char* door, const void* kernel, const Configuration& asked, void** arguments,
           CUstream default_stream) {
  trace(door, asked.stream);
  const CUlaunchConfig configuration{asked.grid.x,
                                     asked.grid.y,
                                     asked.grid.z,
                                     asked.block.x,
                                     asked.block.y,
                                     asked.block.z,
                                     static_cast<unsigned>(asked.shared_bytes),
                                     asked.stream != nullptr ? asked.stream : default_stream};
  return attempt(
      [&] { check(cuda().launch(&configuration, function_behind(kernel), arguments, nullptr)); });
}

}  // namespace

#define RUNTIME_DOOR(name, default_stream)                                                        \
  RUNTIME_API int name(const void* kernel, Dim3 grid, Dim3 block, void** arguments,               \
                       std::size_t shared_bytes, CUstream stream) {                               \
    return launch(#name, kernel, {grid, block, shared_bytes, stream}, arguments, default_stream); \
  }

RUNTIME_API int cudaGetKernel(std::uintptr_t* handle, const void* host_function) {
  *handle = reinterpret_cast<std::uintptr_t>(host_function) | handle_bit;
  return 0;
}

RUNTIME_DOOR(__cudaLaunchKernel, nullptr)
RUNTIME_DOOR(__cudaLaunchKernel_ptsz, CU_STREAM_PER_THREAD)
RUNTIME_DOOR(cudaLaunchKernel, nullptr)
RUNTIME_DOOR(cudaLaunchKernel_ptsz, CU_STREAM_PER_THREAD)
RUNTIME_DOOR(cudaLaunchCooperativeKernel, nullptr)
RUNTIME_DOOR(cudaLaunchCooperativeKernel_ptsz, CU_STREAM_PER_THREAD)

RUNTIME_API int __cudaGetKernel(std::uintptr_t* handle, const void* host_function) {
  return cudaGetKernel(handle, host_function);
}

RUNTIME_API unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                                 CUstream stream) {
  pushed = {grid, block, shared_bytes, stream};
  return 0;
}

RUNTIME_API int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* shared_bytes,
                                           CUstream* stream) {
  *grid = pushed.grid;
  *block = pushed.block;
  *shared_bytes = pushed.shared_bytes;
  *stream = pushed.stream;
  return 0;
}

RUNTIME_API int cudaLaunchKernelExC(const Configuration* asked, const void* kernel,
                                    void** arguments) {
  return launch(__func__, kernel, *asked, arguments, nullptr);
}

RUNTIME_API int cudaLaunchKernelExC_ptsz(const Configuration* asked, const void* kernel,
                                         void** arguments) {
  return launch(__func__, kernel, *asked, arguments, CU_STREAM_PER_THREAD);
}

RUNTIME_API int cudaFuncSetAttribute(const void* kernel, CUfunction_attribute attribute,
                                     int value) {
  trace(__func__, nullptr);
  return attempt(
      [&] { check(cuda().function_set_attribute(function_behind(kernel), attribute, value)); });
}

RUNTIME_API int cudaFuncSetCacheConfig(const void* kernel, int /*preference*/) {
  trace(__func__, nullptr);
  return attempt([&] { static_cast<void>(function_behind(kernel)); });
}

}  // namespace standin_runtime
