#include <array>

#include "cuda/driver_fixture.hpp"
#include "cuda/ranges.hpp"

namespace hone::test {
namespace {

using MemoryContract = DriverTest;

struct Attributes {
  unsigned type = 99;
  unsigned managed = 0;
  int ordinal = 99;
  CUcontext context = nullptr;
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
};

Attributes attributes_of(CUdeviceptr address) {
  std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_CONTEXT,
                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  Attributes found;
  std::array<void*, names.size()> values{&found.type,    &found.managed, &found.ordinal,
                                         &found.context, &found.start,   &found.bytes};
  ok(cuda::driver().pointer_attributes(names.size(), names.data(), values.data(), address));
  return found;
}

std::size_t granularity() {
  const CUmemAllocationProp properties = block_properties();
  std::size_t bytes = 0;
  ok(cuda::driver().granularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  return bytes;
}

TEST_F(MemoryContract, CopiesAndFillsRunInStreamOrder) {
  const CUdeviceptr from = on_device({1, 2, 3, 4});
  const CUdeviceptr to = allocate(16);
  ok(cu().copy_on_device(to, from, 16, nullptr));
  ok(cu().fill(to + 4, 0, 8, nullptr));
  EXPECT_EQ(download(to, 4), (Floats{1, 0, 0, 4}));
}

TEST_F(MemoryContract, AllocationsAreAlignedTo256Bytes) {
  EXPECT_EQ(allocate(1) % 256, 0U);
  EXPECT_EQ(allocate(1) % 256, 0U);
}

TEST_F(MemoryContract, AddressRangeIsExactFromAnywhereInside) {
  for (const std::size_t size : {std::size_t{1000}, 3 * mebibyte + 4}) {
    const CUdeviceptr address = allocate(size);
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    ASSERT_EQ(cu().address_range(&base, &bytes, address + size - 1), CUDA_SUCCESS);
    EXPECT_EQ(base, address);
    EXPECT_EQ(bytes, size);
  }
}

TEST_F(MemoryContract, FreedMemoryHasNoAddressRange) {
  CUdeviceptr address = 0;
  ok(cu().allocate(&address, 4096));
  ok(cu().free(address));
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  EXPECT_NE(cu().address_range(&base, &bytes, address), CUDA_SUCCESS);
}

TEST_F(MemoryContract, EmptyAndImpossibleAllocationsAreRefused) {
  std::size_t available = 0;
  std::size_t total = 0;
  ok(cu().memory_info(&available, &total));
  CUdeviceptr address = 0;
  EXPECT_EQ(cu().allocate(&address, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cu().allocate(&address, 2 * total), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cu().context_synchronize(), CUDA_SUCCESS);
}

TEST_F(MemoryContract, CopyPastTheEndIsRefused) {
  std::vector<char> host(8 * mebibyte);
  EXPECT_EQ(cu().copy_to_host(host.data(), allocate(1024), host.size(), nullptr),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(MemoryContract, DevicePointerTellsItsContextAndRange) {
  const CUdeviceptr address = allocate(4096);
  const Attributes found = attributes_of(address + 100);
  EXPECT_EQ(found.type, CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(found.managed, 0U);
  EXPECT_EQ(found.ordinal, 0);
  EXPECT_EQ(found.context, primary());
  EXPECT_EQ(found.start, address);
  EXPECT_EQ(found.bytes, 4096U);
}

TEST_F(MemoryContract, UnknownAddressHasNoTypeAndIsNoError) {
  const int on_stack = 0;
  const Attributes found = attributes_of(reinterpret_cast<CUdeviceptr>(&on_stack));
  EXPECT_EQ(found.type, 0U);
  EXPECT_EQ(found.context, nullptr);
}

TEST_F(MemoryContract, RangeIsThatOfTheAllocationThatHasTheAddressNow) {
  CUdeviceptr first = 0;
  for (const std::size_t bytes : {4096, 8192, 1024}) {
    CUdeviceptr address = 0;
    ok(cu().allocate(&address, bytes));
    first = first != 0 ? first : address;
    ASSERT_EQ(address, first) << "the test needs the address to be used again";
    for (int repeat = 0; repeat < 2; ++repeat) {
      EXPECT_EQ(cuda::range_around(address).end, address + bytes);
    }
    ok(cu().free(address));
  }
  EXPECT_EQ(cuda::range_around(first).end, 0U);
}

TEST_F(MemoryContract, PinnedMemoryIsHostMemoryThatKernelsReach) {
  void* pinned = nullptr;
  ok(cu().host_allocate(&pinned, sizeof(float), CU_MEMHOSTALLOC_DEVICEMAP));
  CUdeviceptr address = 0;
  ok(cu().host_device_pointer(&address, pinned, 0));
  EXPECT_EQ(attributes_of(address).type, CU_MEMORYTYPE_HOST);
  *static_cast<float*>(pinned) = 41;
  const LoadedKernel increment = load_test_kernel("increment");
  ok(increment.launch({}, address, 1));
  ok(cu().context_synchronize());
  EXPECT_EQ(*static_cast<float*>(pinned), 42);
  EXPECT_EQ(cu().host_free(pinned), CUDA_SUCCESS);
}

TEST_F(MemoryContract, ManagedMemorySaysSo) {
  CUdeviceptr address = 0;
  ok(extra_driver().managed_allocate(&address, 4096, CU_MEM_ATTACH_GLOBAL));
  EXPECT_NE(attributes_of(address).managed, 0U);
  EXPECT_EQ(cu().free(address), CUDA_SUCCESS);
}

TEST_F(MemoryContract, BlocksComeInWholePages) {
  const CUmemAllocationProp properties = block_properties();
  CUmemGenericAllocationHandle block = 0;
  EXPECT_EQ(cu().block_create(&block, granularity() + 4096, &properties, 0),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(MemoryContract, TakenAddressIsOnlyAHint) {
  const std::size_t page = granularity();
  CUdeviceptr first = 0;
  CUdeviceptr second = 0;
  ok(cu().address_reserve(&first, page, 0, 0, 0));
  ASSERT_EQ(cu().address_reserve(&second, page, 0, first, 0), CUDA_SUCCESS);
  EXPECT_NE(second, first);
  EXPECT_EQ(cu().address_free(first, page), CUDA_SUCCESS);
  EXPECT_EQ(cu().address_free(second, page), CUDA_SUCCESS);
}

TEST_F(MemoryContract, AdjacentMappingsAreOneRangeToCopiesButNotToAddressRange) {
  const std::size_t page = granularity();
  const CUmemAllocationProp properties = block_properties();
  CUdeviceptr address = 0;
  ok(cu().address_reserve(&address, 2 * page, 0, 0, 0));
  for (const CUdeviceptr start : {address, address + page}) {
    CUmemGenericAllocationHandle block = 0;
    ok(cu().block_create(&block, page, &properties, 0));
    map_writable(start, page, block);
    // The mapping keeps the block alive.
    ok(cu().block_release(block));
  }

  upload(address + page - 8, Floats{1, 2, 3, 4});
  EXPECT_EQ(download(address + page, 2), (Floats{3, 4}));
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  ok(cu().address_range(&base, &bytes, address + page + 8));
  EXPECT_EQ(base, address + page);
  EXPECT_EQ(bytes, page);
  const Attributes found = attributes_of(address + page + 8);
  EXPECT_EQ(found.type, CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(found.start, address);
  EXPECT_EQ(found.bytes, 2 * page);

  EXPECT_EQ(cu().unmap(address, page), CUDA_SUCCESS);
  EXPECT_EQ(cu().unmap(address + page, page), CUDA_SUCCESS);
  EXPECT_EQ(cu().address_free(address, 2 * page), CUDA_SUCCESS);
}

}  // namespace
}  // namespace hone::test
