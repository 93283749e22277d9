#include "service/raw_driver.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <map>

namespace hone::test {

void* find_driver_function(const char* name) {
  static const std::map<std::string, int> versions{{"cuCtxCreate", 3020},
                                                   {"cuCtxDestroy", 4000},
                                                   {"cuCtxGetCurrent", 4000},
                                                   {"cuCtxSetCurrent", 4000},
                                                   {"cuCtxSetLimit", 3010},
                                                   {"cuCtxSynchronize", 2000},
                                                   {"cuGraphInstantiateWithFlags", 11040},
                                                   {"cuGraphLaunch", 10000},
                                                   {"cuGraphGetNodes", 10000},
                                                   {"cuGraphKernelNodeGetParams", 12000},
                                                   {"cuGraphExecKernelNodeSetParams", 12000},
                                                   {"cuLaunchHostFunc", 10000},
                                                   {"cuStreamSynchronize", 2000},
                                                   {"cuMemAllocManaged", 6000},
                                                   {"cuMemFree", 3020},
                                                   {"cuMemFreeHost", 2000},
                                                   {"cuMemHostAlloc", 2020},
                                                   {"cuStreamBeginCapture", 10010},
                                                   {"cuStreamCreate", 2000},
                                                   {"cuStreamDestroy", 4000},
                                                   {"cuStreamEndCapture", 10000},
                                                   {"cuDevicePrimaryCtxReset", 11000},
                                                   {"cuMemGetInfo", 3020},
                                                   {"cuMemAllocAsync", 11020},
                                                   {"cuMemcpyHtoD", 3020},
                                                   {"cuMemcpyDtoH", 3020},
                                                   {"cuMemAddressReserve", 10020},
                                                   {"cuMemCreate", 10020},
                                                   {"cuMemMap", 10020},
                                                   {"cuMemRelease", 10020},
                                                   {"cuMemSetAccess", 10020},
                                                   {"cuMemUnmap", 10020},
                                                   {"cuMemHostRegister", 6050},
                                                   {"cuMemHostUnregister", 4000},
                                                   {"cuArray3DCreate", 3020},
                                                   {"cuMemcpy3DAsync", 3020},
                                                   {"cuMipmappedArrayCreate", 5000},
                                                   {"cuMipmappedArrayGetLevel", 5000},
                                                   {"cuSurfObjectCreate", 5000},
                                                   {"cuTexObjectCreate", 5000}};
  using Find = int (*)(const char*, void**, int, std::uint64_t, void*);
  const auto find =
      reinterpret_cast<Find>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
  void* function = nullptr;
  if (find == nullptr || find(name, &function, versions.at(name), 0, nullptr) != 0 ||
      function == nullptr) {
    throw std::runtime_error(std::string("the driver lacks ") + name);
  }
  return function;
}

OwnStream::OwnStream() {
  constexpr unsigned non_blocking = 1;
  call_driver("cuStreamCreate", &stream_, non_blocking);
}

OwnStream::~OwnStream() {
  try {
    call_driver("cuStreamDestroy", stream_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the test has failed already
  }
}

void OwnStream::begin_capture() const {
  constexpr int strictest_mode = 0;
  call_driver("cuStreamBeginCapture", stream_, strictest_mode);
}

void* OwnStream::end_capture() const {
  void* graph = nullptr;
  call_driver("cuStreamEndCapture", stream_, &graph);
  return graph;
}

}  // namespace hone::test
