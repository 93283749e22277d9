#pragma once

#include <string>
#include <vector>

#include "common/environment.hpp"
#include "cuda/bare_driver.hpp"

namespace hone::test {

using Floats = std::vector<float>;

inline std::string test_kernel_source(const std::string& name) {
  return read_text(source_path("tests/standin/kernels/" + name + ".cu"));
}

inline LoadedKernel load_test_kernel(const std::string& name,
                                     const std::vector<std::string>& options = {}) {
  return {compile(test_kernel_source(name), options), name};
}

/// Makes the primary context current, and frees what a test allocates through it.
class DriverTest : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped()) {
      primary_ = use_primary_context();
    }
  }

  void TearDown() override {
    for (const CUdeviceptr address : allocations_) {
      cu().free(address);
    }
  }

  static const cuda::Driver& cu() { return cuda::driver(); }
  [[nodiscard]] CUcontext primary() const { return primary_; }

  CUdeviceptr allocate(std::size_t bytes) {
    ok(cu().allocate(&allocations_.emplace_back(), bytes));
    return allocations_.back();
  }

  CUdeviceptr on_device(const Floats& values) {
    const CUdeviceptr address = allocate(values.size() * sizeof(float));
    upload(address, values);
    return address;
  }

 private:
  CUcontext primary_ = nullptr;
  std::vector<CUdeviceptr> allocations_;
};

}  // namespace hone::test
