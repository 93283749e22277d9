#include <thread>

#include "cuda/driver_fixture.hpp"

namespace hone::test {
namespace {

using ContextContract = DriverTest;

unsigned long long id_of(CUcontext context) {
  unsigned long long id = 0;
  ok(cuda::driver().context_id(context, &id));
  return id;
}

CUcontext current() {
  CUcontext context = nullptr;
  ok(cuda::driver().context_current(&context));
  return context;
}

TEST_F(ContextContract, DeviceHasANameAUuidAndTheUsualLimits) {
  std::string name(256, '\0');
  ASSERT_EQ(cu().device_name(name.data(), static_cast<int>(name.size()), 0), CUDA_SUCCESS);
  EXPECT_NE(name.front(), '\0');
  CUuuid uuid{};
  ASSERT_EQ(cu().device_uuid(&uuid, 0), CUDA_SUCCESS);
  EXPECT_NE(std::string(uuid.bytes, sizeof uuid.bytes), std::string(sizeof uuid.bytes, '\0'));
  EXPECT_EQ(device_attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE), 32);
  EXPECT_EQ(device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 1024);
  EXPECT_EQ(device_attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y), 65535);
  EXPECT_EQ(device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK), 48 * 1024);
}

TEST_F(ContextContract, OrdinalPastTheLastDeviceIsRefused) {
  int count = 0;
  ok(cu().device_count(&count));
  CUdevice device = 0;
  EXPECT_EQ(cu().device_get(&device, count - 1), CUDA_SUCCESS);
  EXPECT_EQ(cu().device_get(&device, count), CUDA_ERROR_INVALID_DEVICE);
}

TEST_F(ContextContract, KnownErrorsHaveNames) {
  const char* name = nullptr;
  ASSERT_EQ(cu().error_name(CUDA_ERROR_OUT_OF_MEMORY, &name), CUDA_SUCCESS);
  EXPECT_STREQ(name, "CUDA_ERROR_OUT_OF_MEMORY");
  EXPECT_EQ(cu().error_name(static_cast<CUresult>(1023), &name), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(name, nullptr);
}

TEST_F(ContextContract, NewThreadHasNoContextAndCannotAllocate) {
  std::thread([] {
    EXPECT_EQ(current(), nullptr);
    CUdeviceptr address = 0;
    EXPECT_EQ(cu().allocate(&address, 16), CUDA_ERROR_INVALID_CONTEXT);
    unsigned long long id = 0;
    EXPECT_NE(cu().context_id(nullptr, &id), CUDA_SUCCESS);
  }).join();
}

TEST_F(ContextContract, PrimaryContextIsTheSameOnEveryThread) {
  std::thread([this] { EXPECT_EQ(use_primary_context(), primary()); }).join();
}

TEST_F(ContextContract, NullAsksForTheIdOfTheCurrentContext) {
  EXPECT_EQ(id_of(nullptr), id_of(primary()));
}

TEST_F(ContextContract, CreatedContextIsCurrentUntilDestroyed) {
  CUcontext created = nullptr;
  ok(extra_driver().context_create(&created, 0, 0));
  EXPECT_EQ(current(), created);
  EXPECT_NE(id_of(nullptr), id_of(primary()));
  ok(extra_driver().context_destroy(created));
  EXPECT_EQ(current(), primary());
}

TEST_F(ContextContract, IdIsNeverReused) {
  const auto id_of_new_context = [] {
    CUcontext created = nullptr;
    ok(extra_driver().context_create(&created, 0, 0));
    const auto id = id_of(created);
    ok(extra_driver().context_destroy(created));
    return id;
  };
  EXPECT_NE(id_of_new_context(), id_of_new_context());
}

}  // namespace
}  // namespace hone::test
