#include "cuda/driver_fixture.hpp"

namespace hone::test {
namespace {

using ModuleContract = DriverTest;

TEST_F(ModuleContract, GarbageIsRefusedAndHarmsNothing) {
  const std::string garbage(4096, 'x');
  CUmodule module = nullptr;
  EXPECT_NE(cu().module_load(&module, garbage.c_str()), CUDA_SUCCESS);
  EXPECT_EQ(cu().context_synchronize(), CUDA_SUCCESS);
}

TEST_F(ModuleContract, CubinForAnotherMajorArchitectureIsRefused) {
  const int other = device_architecture() / 10 == 8 ? 90 : 80;
  const std::string cubin = compile(test_kernel_source("increment"), {}, other);
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  // Lazy loading may put the error off until the function is asked for.
  CUresult result = cu().module_load(&module, cubin.data());
  if (result == CUDA_SUCCESS) {
    result = cu().module_function(&function, module, "increment");
  }
  EXPECT_EQ(result, CUDA_ERROR_NO_BINARY_FOR_GPU);
}

TEST_F(ModuleContract, UnknownNamesAreNotFound) {
  const LoadedKernel weigh = load_test_kernel("weigh");
  CUfunction function = nullptr;
  EXPECT_EQ(cu().module_function(&function, weigh.module(), "absent"), CUDA_ERROR_NOT_FOUND);
  CUdeviceptr address = 0;
  EXPECT_EQ(cu().module_global(&address, nullptr, weigh.module(), "absent"), CUDA_ERROR_NOT_FOUND);
}

TEST_F(ModuleContract, StaticSharedSizeIsWhatTheSourceDeclares) {
  EXPECT_EQ(load_test_kernel("block_sums").attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 128);
  EXPECT_EQ(load_test_kernel("shared_double").attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 0);
}

TEST_F(ModuleContract, GlobalHasItsSizeAndInitialValue) {
  const LoadedKernel weigh = load_test_kernel("weigh");
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  ASSERT_EQ(cu().module_global(&address, &bytes, weigh.module(), "weights"), CUDA_SUCCESS);
  EXPECT_EQ(bytes, 4 * sizeof(float));
  EXPECT_EQ(download(address, 4), (Floats{1, 2, 3, 4}));
}

TEST_F(ModuleContract, EachModuleHasItsOwnGlobals) {
  const std::string cubin = compile(test_kernel_source("counted_scale"));
  const LoadedKernel first(cubin, "counted_scale");
  const LoadedKernel second(cubin, "counted_scale");
  upload(first.global("factor"), Floats{10});
  const CUdeviceptr data = on_device({1});

  ok(first.launch({}, data, data, 1));
  ok(second.launch({}, data, data, 1));
  ok(first.launch({}, data, data, 1));

  EXPECT_EQ(download(data, 1), Floats{10 * 2 * 10});
  EXPECT_EQ(download<unsigned>(first.global("launches"), 1).front(), 2U);
  EXPECT_EQ(download<unsigned>(second.global("launches"), 1).front(), 1U);
}

}  // namespace
}  // namespace hone::test
