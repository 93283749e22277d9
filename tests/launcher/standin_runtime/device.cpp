#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "launcher/standin_runtime/runtime.hpp"

namespace standin_runtime {
namespace {

Driver open_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    throw CUresult{CUDA_ERROR_NO_DEVICE};
  }
  const auto find =
      reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(library, "cuGetProcAddress_v2"));
  Driver driver;
#define RUNTIME_FIND(member, name, version) \
  check(find(#name, reinterpret_cast<void**>(&driver.member), version, 0, nullptr));
  STANDIN_FUNCTIONS(RUNTIME_FIND)
#undef RUNTIME_FIND
  check(driver.init(0));
  return driver;
}

thread_local int chosen_device = 0;

CUcontext primary_context(const Driver& driver) {
  CUcontext context = nullptr;
  check(driver.primary_retain(&context, chosen_device));
  return context;
}

}  // namespace

void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    throw CUresult{result};
  }
}

const Driver& cuda() {
  static const Driver driver = open_driver();
  CUcontext context = nullptr;
  check(driver.context_current(&context));
  if (context == nullptr) {
    check(driver.context_set(primary_context(driver)));
  }
  return driver;
}

int current_device() { return chosen_device; }

int& last_error() {
  thread_local int error = 0;
  return error;
}

void trace(const char* function, CUstream stream) {
  if (std::getenv("STANDIN_RUNTIME_TRACE") != nullptr) {
    std::printf("runtime %s stream=%zu\n", function, reinterpret_cast<std::size_t>(stream));
  }
}

RUNTIME_API int cudaGetLastError() { return std::exchange(last_error(), 0); }
RUNTIME_API int cudaPeekAtLastError() { return last_error(); }

RUNTIME_API const char* cudaGetErrorString(int error) {
  return error == 0 ? "no error" : "an error of the stand-in runtime";
}

RUNTIME_API int cudaSetDevice(int device) {
  chosen_device = device;
  return attempt([] { check(cuda().context_set(primary_context(cuda()))); });
}

RUNTIME_API int cudaDeviceSynchronize() {
  return attempt([] { check(cuda().context_synchronize()); });
}

RUNTIME_API int cudaDeviceReset() {
  trace(__func__, nullptr);
  return attempt([] {
    const Driver& driver = cuda();
    check(driver.primary_reset(chosen_device));
    forget_modules();
    check(driver.context_set(primary_context(driver)));
  });
}

RUNTIME_API int cudaStreamCreateWithFlags(CUstream* stream, unsigned flags) {
  return attempt([&] { check(cuda().stream_create(stream, flags)); });
}

RUNTIME_API int cudaStreamCreate(CUstream* stream) { return cudaStreamCreateWithFlags(stream, 0); }

RUNTIME_API int cudaStreamDestroy(CUstream stream) {
  return attempt([&] { check(cuda().stream_destroy(stream)); });
}

RUNTIME_API int cudaStreamSynchronize(CUstream stream) {
  return attempt([&] { check(cuda().stream_synchronize(stream)); });
}

RUNTIME_API int cudaStreamSynchronize_ptsz(CUstream stream) {
  return cudaStreamSynchronize(stream != nullptr ? stream : CU_STREAM_PER_THREAD);
}

RUNTIME_API int cudaStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return attempt([&] { check(cuda().begin_capture(stream, mode)); });
}

RUNTIME_API int cudaStreamEndCapture(CUstream stream, CUgraph* graph) {
  return attempt([&] { check(cuda().end_capture(stream, graph)); });
}

}  // namespace standin_runtime
