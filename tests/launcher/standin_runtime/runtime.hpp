#pragma once

#include "standin/api.hpp"

// A small CUDA runtime for one device, on top of the driver: NVIDIA's does not run on the stand-in.
// The error codes that tests meet have the same numbers in both.

#define RUNTIME_API extern "C" __attribute__((visibility("default")))

namespace standin_runtime {

using hone::cuda::PFN_cuCtxCreate_v3020;

struct Driver {
#define RUNTIME_MEMBER(member, name, version) PFN_##name##_v##version member = nullptr;
  STANDIN_FUNCTIONS(RUNTIME_MEMBER)
#undef RUNTIME_MEMBER
};

struct Dim3 {
  unsigned x, y, z;
};

/// Makes the primary context current if none is. Throws CUresult, as all here do.
const Driver& cuda();
void check(CUresult result);
[[nodiscard]] int current_device();

[[nodiscard]] CUfunction function_of(const void* host_function);
[[nodiscard]] CUdeviceptr address_of(const void* host_variable);
/// After a reset, which has unloaded them.
void forget_modules();

int& last_error();

/// The body of an API function.
template <class Body>
int attempt(const Body& body) {
  try {
    body();
    return 0;
  } catch (const CUresult& result) {
    return last_error() = result;
  }
}

/// With STANDIN_RUNTIME_TRACE set, prints a line about a call.
void trace(const char* function, CUstream stream);

}  // namespace standin_runtime
