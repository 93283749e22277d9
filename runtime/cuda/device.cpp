#include "cuda/device.hpp"

#include <array>
#include <filesystem>
#include <thread>
#include <utility>

#include "cuda/handles.hpp"
#include "hone/error.hpp"
#include "support/hash.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone::cuda {
namespace {

// CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which headers and drivers before 12.3 lack.
constexpr auto mps_enabled = static_cast<CUdevice_attribute>(133);

std::string visible_name(const CUuuid& uuid) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string name = "GPU";
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) {
    const auto byte = static_cast<unsigned char>(uuid.bytes[i]);
    name += cat(i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "", digits[byte / 16],
                digits[byte % 16]);
  }
  return name;
}

/// A client finds the MPS daemon through this directory, so NVIDIA's way round it is an empty one.
bool bypasses_mps() {
  const std::filesystem::path directory = mps_pipe_directory();
  std::error_code error;
  return !directory.empty() && !exists(directory / "control", error) && !error;
}

Device describe(CUdevice handle) {
  const Driver& api = driver();
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    check(api.device_attribute(&value, which, handle), "read the GPU's attributes");
    return value;
  };
  std::array<char, 256> name{};
  check(api.device_name(name.data(), name.size() - 1, handle), "read the GPU's name");
  CUuuid uuid{};
  check(api.device_uuid(&uuid, handle), "read the GPU's UUID");

  Device device{handle, name.data(), hash_of({uuid.bytes, sizeof uuid.bytes})};
  device.visible_name = visible_name(uuid);
  Architecture& architecture = device.architecture;
  architecture.capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  architecture.max_threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  architecture.shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  architecture.max_block_shared_bytes =
      attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  architecture.reserved_shared_bytes =
      attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  device.multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);

  int mps = 0;
  if (api.device_attribute(&mps, mps_enabled, handle) != CUDA_SUCCESS && !bypasses_mps()) {
    device.unshareable =
        "this driver cannot say whether the GPU is under MPS, where a fault in a trial would reach "
        "every client; update it to 545 or later, or set CUDA_MPS_PIPE_DIRECTORY to an empty "
        "directory";
  } else if (mps != 0) {
    device.unshareable = "the GPU is under MPS, where a fault in a trial would reach every client";
  } else if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT) {
    device.unshareable = "the GPU is in exclusive mode, which leaves no context for trials";
  }
  return device;
}

CUdevice device_at(int ordinal) {
  CUdevice handle = 0;
  const CUresult result = driver().device_get(&handle, ordinal);
  if (result == CUDA_ERROR_INVALID_DEVICE) {
    throw UnavailableError("no GPU: the driver lists none. Check CUDA_VISIBLE_DEVICES");
  }
  check(result, "reach the GPU");
  return handle;
}

/// Asked first, since compute-sanitizer counts a call that fails for want of one as an error.
bool has_context(const Driver& api) {
  CUcontext context = nullptr;
  return api.context_current(&context) == CUDA_SUCCESS && context != nullptr;
}

/// After cudaDeviceReset it is still current, but must be started again.
[[gnu::noinline]] std::uint64_t start_primary_context() {
  use_primary_context(current_device().handle);
  unsigned long long id = 0;
  check(driver().context_id(nullptr, &id), "identify the context");
  return id;
}

}  // namespace

std::vector<Device> devices() {
  int count = 0;
  check(driver().device_count(&count), "count the GPUs");
  std::vector<Device> all{describe(device_at(0))};
  for (int ordinal = 1; ordinal < count; ++ordinal) {
    all.push_back(describe(device_at(ordinal)));
  }
  return all;
}

Device current_device() {
  CUdevice handle = 0;
  return describe(has_context(driver()) && driver().context_device(&handle) == CUDA_SUCCESS
                      ? handle
                      : device_at(0));
}

void use_primary_context(CUdevice device) {
  // It is never released: the application's memory may live in it for as long as the process does.
  CUcontext context = nullptr;
  check(driver().primary_retain(&context, device), "make a context");
  check(driver().context_set(context), "enter the context");
}

[[gnu::hot]] std::optional<std::uint64_t> current_context() {
  // A thread that has had a context is unlikely to lose it, so its launches are spared a call.
  thread_local bool had_one = false;
  const Driver& api = driver();
  unsigned long long id = 0;
  had_one = (had_one || has_context(api)) && api.context_id(nullptr, &id) == CUDA_SUCCESS;
  return had_one ? std::optional<std::uint64_t>(id) : std::nullopt;
}

[[gnu::hot, gnu::flatten]] std::uint64_t enter_context() {
  const auto id = current_context();
  return id ? *id : start_primary_context();
}

bool is_idle(CUstream stream) {
  const RelaxedCapture relaxed;
  return !is_capturing(stream) && driver().stream_query(stream) == CUDA_SUCCESS;
}

bool drains_within(CUstream stream, Seconds patience) {
  if (const bool is_done = is_idle(stream); is_done || patience == Seconds(0)) {
    return is_done;
  }
  // Other threads may keep the stream from ever being idle.
  const RelaxedCapture relaxed;
  const Event event = make_event();
  record(event, stream);
  for (const Deadline end = deadline_in(patience);
       driver().event_query(event.get()) == CUDA_ERROR_NOT_READY;) {
    if (time_left(end) <= Seconds(0)) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  return true;
}

Place place_of(CUdeviceptr address, CUdevice device) {
  unsigned type = 0;
  unsigned managed = 0;
  int ordinal = 0;
  std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> answers{&type, &managed, &ordinal};
  driver().pointer_attributes(asked.size(), asked.data(), answers.data(), address);
  if (type == 0) {
    return Place::nowhere;
  }
  if (managed != 0 || (type == CU_MEMORYTYPE_DEVICE && ordinal == device)) {
    return Place::here;
  }
  return type == CU_MEMORYTYPE_HOST ? Place::pinned : Place::peer;
}

}  // namespace hone::cuda
