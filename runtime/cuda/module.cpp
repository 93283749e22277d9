#include "cuda/module.hpp"

#include <algorithm>
#include <array>

#include "cuda/device.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::cuda {
namespace {

int attribute_of_current_device(CUdevice_attribute which, const char* action) {
  CUdevice device = 0;
  int value = 0;
  check(driver().context_device(&device), action);
  check(driver().device_attribute(&value, which, device), action);
  return value;
}

/// Raising the limit costs nothing: only what a launch asks for is set aside.
void allow_all_shared_memory(CUfunction function) {
  const Driver& api = driver();
  const char* const action = "raise the kernel's shared-memory limit";
  const int most =
      attribute_of_current_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, action);
  int fixed = 0;
  check(api.function_attribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function), action);
  check(api.function_set_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                   most - fixed),
        action);
}

}  // namespace

void set_carveout(CUfunction function, int percent) {
  check(driver().function_set_attribute(
            function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent),
        "set the shared-memory carve-out");
}

std::int64_t resident_blocks(CUfunction function, const Geometry& geometry) {
  const char* const action = "find how many blocks the GPU holds";
  const int multiprocessors =
      attribute_of_current_device(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, action);
  int each = 0;
  check(driver().occupancy(&each, function, static_cast<int>(geometry.block.count()),
                           geometry.shared_bytes),
        action);
  return std::int64_t{each} * multiprocessors;
}

Module::Module(const Build& build) : globals_(build.globals) {
  CUmodule module = nullptr;
  check(driver().module_load(&module, build.image.data()), "load the compiled kernel");
  handle_ = decltype(handle_)(module);
}

CUfunction Module::find_function(const std::string& symbol) const {
  CUfunction function = nullptr;
  const CUresult result = driver().module_function(&function, handle_.get(), symbol.c_str());
  if (result == CUDA_ERROR_NOT_FOUND) {
    return nullptr;
  }
  check(result, "load the compiled kernel");
  allow_all_shared_memory(function);
  return function;
}

CUfunction Module::function(const std::string& symbol) const {
  CUfunction found = find_function(symbol);
  if (found == nullptr) {
    fail(CUDA_ERROR_NOT_FOUND, cat("find the kernel ", symbol).c_str());
  }
  return found;
}

std::optional<CUdeviceptr> Module::find_global(const std::string& name) const {
  const auto global = std::ranges::find(globals_, name, &Global::name);
  return global != globals_.end() ? find_symbol(global->symbol) : std::nullopt;
}

std::optional<CUdeviceptr> Module::find_symbol(const std::string& symbol) const {
  CUdeviceptr address = 0;
  std::size_t size = 0;
  const CUresult result = driver().module_global(&address, &size, handle_.get(), symbol.c_str());
  if (result == CUDA_ERROR_NOT_FOUND) {
    return std::nullopt;
  }
  check(result, "find a global");
  return address;
}

void Module::set_globals(const std::vector<GlobalValue>& values, CUstream stream) const {
  for (const GlobalValue& value : values) {
    if (const auto address = find_global(value.name)) {
      // A kernel's own -D options may have made its copy of an array shorter.
      const std::size_t size = std::ranges::find(globals_, value.name, &Global::name)->size;
      upload(*address, value.bytes.data(), std::min(size, value.bytes.size()), stream);
    }
  }
}

}  // namespace hone::cuda
