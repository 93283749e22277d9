#include "standin/device.hpp"

#include <cstdio>
#include <cstring>

#include "standin/api.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

bool init_succeeded = false;

struct Visible {
  std::vector<int> devices;
};

// An H100's, but for the count of multiprocessors.
unsigned attribute_value(CUdevice_attribute attribute) {
  constexpr int mps_enabled = 133;  // older headers have no name for it
  if (static_cast<int>(attribute) == mps_enabled) {
    require(settings::mps() >= 0);
    return settings::mps();
  }
  // clang-format off
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return settings::architecture() / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return settings::architecture() % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return multiprocessors;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return warp_size;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return max_block_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return max_block[0];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return max_block[1];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return max_block[2];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return max_grid[0];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return max_grid[1];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return max_grid[2];
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 2048;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return registers_per_block;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return default_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return max_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK: return reserved_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return max_shared_bytes + reserved_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return 65536;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 50U << 20U;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return 1'980'000;
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return 2'619'000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return 5120;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      return settings::exclusive() ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS : CU_COMPUTEMODE_DEFAULT;
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED: return 1;
    default:
      require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
      return 0;
  }
  // clang-format on
}

}  // namespace

bool initialised() { return init_succeeded; }

void check_device(CUdevice device) {
  require(device >= 0 && device < std::ssize(the<Visible>().devices), CUDA_ERROR_INVALID_DEVICE);
}

void api::init(unsigned flags) {
  require(flags == 0);
  if (!init_succeeded) {
    the<Visible>().devices = settings::visible_devices();
  }
  require(!settings::no_device() && !the<Visible>().devices.empty(), CUDA_ERROR_NO_DEVICE);
  init_succeeded = true;
}

void api::driver_version(int* version) { give(version, settings::driver_version()); }

void api::device_count(int* count) { give(count, the<Visible>().devices.size()); }

void api::device_get(CUdevice* device, int ordinal) {
  check_device(ordinal);
  give(device, ordinal);
}

void api::device_name(char* name, int length, CUdevice device) {
  check_device(device);
  require(name != nullptr && length > 0);
  const int number = the<Visible>().devices.at(device);
  std::snprintf(name, length, "hone stand-in%s", number % 2 == 0 ? "" : " B");
}

void api::device_uuid(CUuuid* uuid, CUdevice device) {
  check_device(device);
  require(uuid != nullptr);
  std::memcpy(uuid->bytes, "hone stand-in \xf0\x9d", sizeof uuid->bytes);
  const std::uint64_t serial = settings::serial();
  std::memcpy(uuid->bytes, &serial, sizeof serial);
  uuid->bytes[sizeof uuid->bytes - 1] = static_cast<char>(the<Visible>().devices.at(device));
}

void api::device_attribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  check_device(device);
  give(value, attribute_value(attribute));
}

}  // namespace standin
