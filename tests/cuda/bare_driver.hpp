#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "cuda/driver.hpp"

// Just enough over the driver and NVRTC to test the driver by itself. What is not the subject of a
// test throws when it fails.
namespace hone::test {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

void ok(CUresult result);

/// The driver functions that tests need and hone does not.
struct ExtraDriver {
  CUresult (*context_create)(CUcontext*, unsigned, CUdevice);
  PFN_cuCtxDestroy_v4000 context_destroy;
  PFN_cuMemAllocManaged_v6000 managed_allocate;
  PFN_cuStreamBeginCapture_v10010 begin_capture;
  PFN_cuStreamEndCapture_v10000 end_capture;
};
[[nodiscard]] const ExtraDriver& extra_driver();

CUcontext use_primary_context();
[[nodiscard]] int device_attribute(CUdevice_attribute attribute);
/// 90 for compute capability 9.0.
[[nodiscard]] int device_architecture();

/// A cubin in which the kernels have their plain names.
[[nodiscard]] std::string compile(const std::string& source,
                                  const std::vector<std::string>& options = {},
                                  int architecture = device_architecture());

class LoadedKernel {
 public:
  LoadedKernel(const std::string& cubin, const std::string& name);

  [[nodiscard]] CUmodule module() const { return module_.get(); }
  [[nodiscard]] CUfunction function() const { return function_; }
  [[nodiscard]] int attribute(CUfunction_attribute attribute) const;
  [[nodiscard]] CUdeviceptr global(const char* name) const;

  struct Shape {
    unsigned grid = 1;
    unsigned block = 1;
    unsigned shared_bytes = 0;
    CUstream stream = nullptr;
    unsigned grid_y = 1;
    unsigned block_y = 1;
  };

  template <class... Arguments>
  [[nodiscard]] CUresult launch(const Shape& shape, Arguments... arguments) const {
    std::vector<void*> pointers{&arguments...};
    const CUlaunchConfig config{shape.grid,         shape.grid_y, 1, shape.block, shape.block_y, 1,
                                shape.shared_bytes, shape.stream};
    return cuda::driver().launch(&config, function_, pointers.data(), nullptr);
  }

 private:
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

template <class T>
void upload(CUdeviceptr address, const std::vector<T>& values) {
  ok(cuda::driver().copy_to_device(address, values.data(), values.size() * sizeof(T), nullptr));
  ok(cuda::driver().stream_synchronize(nullptr));
}

template <class T = float>
[[nodiscard]] std::vector<T> download(CUdeviceptr address, std::size_t count) {
  std::vector<T> values(count);
  ok(cuda::driver().copy_to_host(values.data(), address, count * sizeof(T), nullptr));
  ok(cuda::driver().stream_synchronize(nullptr));
  return values;
}

/// Exportable memory on device 0.
[[nodiscard]] CUmemAllocationProp block_properties();
void map_writable(CUdeviceptr address, std::size_t bytes, CUmemGenericAllocationHandle block);

}  // namespace hone::test
