#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>

// Every driver function that hone calls, with the version of its typedef. Asking for that version
// keeps the signature whatever the headers and the driver are. Those of a warm launch come first,
// to share a cache line.
// clang-format off
#define HONE_DRIVER_FUNCTIONS(X)                                      \
  X(launch, cuLaunchKernelEx, 11060)                                  \
  X(context_id, cuCtxGetId, 12000)                                    \
  X(stream_is_capturing, cuStreamIsCapturing, 10000)                  \
  X(pointer_attributes, cuPointerGetAttributes, 7000)                 \
  X(init, cuInit, 2000)                                               \
  X(driver_version, cuDriverGetVersion, 2020)                         \
  X(error_name, cuGetErrorName, 6000)                                 \
  X(error_string, cuGetErrorString, 6000)                             \
  X(device_count, cuDeviceGetCount, 2000)                             \
  X(device_get, cuDeviceGet, 2000)                                    \
  X(device_name, cuDeviceGetName, 2000)                               \
  X(device_uuid, cuDeviceGetUuid, 11040)                              \
  X(device_attribute, cuDeviceGetAttribute, 2000)                     \
  X(primary_retain, cuDevicePrimaryCtxRetain, 7000)                   \
  X(context_current, cuCtxGetCurrent, 4000)                           \
  X(context_set, cuCtxSetCurrent, 4000)                               \
  X(context_device, cuCtxGetDevice, 2000)                             \
  X(context_synchronize, cuCtxSynchronize, 2000)                      \
  X(context_create, cuCtxCreate, 3020)                                \
  X(context_destroy, cuCtxDestroy, 4000)                              \
  X(context_push, cuCtxPushCurrent, 4000)                             \
  X(context_pop, cuCtxPopCurrent, 4000)                               \
  X(context_limit, cuCtxGetLimit, 3010)                               \
  X(context_set_limit, cuCtxSetLimit, 3010)                           \
  X(module_load, cuModuleLoadData, 2000)                              \
  X(module_unload, cuModuleUnload, 2000)                              \
  X(module_function, cuModuleGetFunction, 2000)                       \
  X(module_global, cuModuleGetGlobal, 3020)                           \
  X(function_module, cuFuncGetModule, 11000)                          \
  X(function_attribute, cuFuncGetAttribute, 2020)                     \
  X(function_set_attribute, cuFuncSetAttribute, 9000)                 \
  X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050)     \
  X(memory_info, cuMemGetInfo, 3020)                                  \
  X(allocate, cuMemAlloc, 3020)                                       \
  X(free, cuMemFree, 3020)                                            \
  X(host_allocate, cuMemHostAlloc, 2020)                              \
  X(host_free, cuMemFreeHost, 2000)                                   \
  X(host_device_pointer, cuMemHostGetDevicePointer, 3020)             \
  X(address_range, cuMemGetAddressRange, 3020)                        \
  X(copy_to_device, cuMemcpyHtoDAsync, 3020)                          \
  X(copy_to_host, cuMemcpyDtoHAsync, 3020)                            \
  X(copy_on_device, cuMemcpyDtoDAsync, 3020)                          \
  X(fill, cuMemsetD8Async, 3020)                                      \
  X(copy_3d, cuMemcpy3DAsync, 3020)                                   \
  X(array_create, cuArray3DCreate, 3020)                              \
  X(array_shape, cuArray3DGetDescriptor, 3020)                        \
  X(mipmap_create, cuMipmappedArrayCreate, 5000)                      \
  X(mipmap_level, cuMipmappedArrayGetLevel, 5000)                     \
  X(texture_create, cuTexObjectCreate, 5000)                          \
  X(texture_resource, cuTexObjectGetResourceDesc, 5000)               \
  X(texture_sampling, cuTexObjectGetTextureDesc, 5000)                \
  X(texture_view, cuTexObjectGetResourceViewDesc, 5000)               \
  X(surface_create, cuSurfObjectCreate, 5000)                         \
  X(surface_resource, cuSurfObjectGetResourceDesc, 5000)              \
  X(granularity, cuMemGetAllocationGranularity, 10020)                \
  X(block_create, cuMemCreate, 10020)                                 \
  X(block_release, cuMemRelease, 10020)                               \
  X(block_export, cuMemExportToShareableHandle, 10020)                \
  X(block_import, cuMemImportFromShareableHandle, 10020)              \
  X(address_reserve, cuMemAddressReserve, 10020)                      \
  X(address_free, cuMemAddressFree, 10020)                            \
  X(map, cuMemMap, 10020)                                             \
  X(unmap, cuMemUnmap, 10020)                                         \
  X(set_access, cuMemSetAccess, 10020)                                \
  X(stream_create, cuStreamCreate, 2000)                              \
  X(stream_destroy, cuStreamDestroy, 4000)                            \
  X(stream_synchronize, cuStreamSynchronize, 2000)                    \
  X(stream_query, cuStreamQuery, 2000)                                \
  X(launch_host_function, cuLaunchHostFunc, 10000)                    \
  X(stream_wait_value, cuStreamWaitValue32, 11070)                    \
  X(stream_wait_event, cuStreamWaitEvent, 3020)                       \
  X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, 10010)  \
  X(event_create, cuEventCreate, 2000)                                \
  X(event_destroy, cuEventDestroy, 4000)                              \
  X(event_record, cuEventRecord, 2000)                                \
  X(event_query, cuEventQuery, 2000)                                  \
  X(event_elapsed, cuEventElapsedTime, 2000)
// clang-format on

namespace hone::cuda {

// From CUDA 13 on, the headers no longer name this version.
using PFN_cuCtxCreate_v3020 = CUresult (*)(CUcontext*, unsigned, CUdevice);

/// libcuda.so.1, loaded at run time.
struct alignas(64) Driver {
#define HONE_MEMBER(member, name, version) PFN_##name##_v##version member = nullptr;
  HONE_DRIVER_FUNCTIONS(HONE_MEMBER)
#undef HONE_MEMBER
};

/// Loads the driver and calls cuInit. Throws UnavailableError.
[[nodiscard]] Driver load_driver();

/// The same, but only once.
[[nodiscard]] inline const Driver& driver() {
  static const Driver api = load_driver();
  return api;
}

/// The CUDA version that the driver supports (13000 for 13.0), or 0 with no driver. It does not
/// call cuInit, so the process may still fork.
[[nodiscard]] int driver_version() noexcept;

/// Such as "CUDA_ERROR_OUT_OF_MEMORY (out of memory)".
[[nodiscard]] std::string error_text(CUresult result);

[[noreturn]] void fail(CUresult result, const char* action);

/// Throws DriverError: "cannot <action>: ...".
inline void check(CUresult result, const char* action) {
  if (result != CUDA_SUCCESS) {
    fail(result, action);
  }
}

}  // namespace hone::cuda
