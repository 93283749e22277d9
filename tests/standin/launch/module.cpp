#include "standin/launch/module.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "standin/context.hpp"
#include "standin/device.hpp"
#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

std::string plain_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  std::string name = demangled ? demangled.get() : symbol;
  constexpr std::string_view anonymous = "(anonymous namespace)";
  if (const std::size_t at = name.find(anonymous); at != std::string::npos) {
    name.erase(at, anonymous.size());
  }
  name = name.substr(0, name.find_first_of("<("));
  return name.substr(name.find_last_of(" :") + 1);
}

Function make_function(const Module& module, const CubinKernel& kernel) {
  const std::string name = plain_name(kernel.symbol);
  return {.module = &module,
          .kernel = kernel,
          .name = name,
          .host = find_host_kernel(name.c_str(), kernel.parameter_bytes),
          .max_dynamic_shared_bytes = default_shared_bytes - kernel.shared_bytes};
}

template <class Field>
Field field_at(const char* address) {
  Field field;
  std::memcpy(&field, address, sizeof field);
  return field;
}

/// Of a fatbin, the first cubin, which must not be compressed. Any other image stands for itself.
const char* cubin_in(const char* image) {
  if (std::strncmp(image, "\x50\xed\x55\xba", 4) != 0) {
    return image;
  }
  const char* entry = image + field_at<std::uint16_t>(image + 6);
  for (const char* const end = entry + field_at<std::uint64_t>(image + 8);;) {
    require(entry < end, CUDA_ERROR_NO_BINARY_FOR_GPU);
    const char* const contents = entry + field_at<std::uint32_t>(entry + 4);
    if (std::memcmp(contents, "\177ELF", 4) == 0) {
      return contents;
    }
    entry = contents + field_at<std::uint64_t>(entry + 8);
  }
}

Global make_global(const std::string& initial_value) {
  const Global global{allocate(initial_value.size(), Kind::global), initial_value.size()};
  std::memcpy(host_pointer(global.address), initial_value.data(), global.bytes);
  return global;
}

unsigned attribute_value(const Function& function, CUfunction_attribute attribute) {
  const CubinKernel& kernel = function.kernel;
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return std::min(max_threads_for_registers(kernel),
                      kernel.max_threads != 0 ? kernel.max_threads : max_block_threads);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return kernel.shared_bytes;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return kernel.local_bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return kernel.registers;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return function.max_dynamic_shared_bytes;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return settings::architecture();
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
      return 0;
    default:
      unsupported("function attribute " + std::to_string(attribute) + " is not implemented");
  }
}

// A warp takes registers in units of 256, from one of the four quarters of the register file.
unsigned warps_for_registers(const CubinKernel& kernel) {
  const auto per_warp =
      static_cast<unsigned>(round_up(std::max(kernel.registers, 1U), 8)) * warp_size;
  return registers_per_block / 4 / per_warp * 4;
}

}  // namespace

unsigned max_threads_for_registers(const CubinKernel& kernel) {
  return std::min(warps_for_registers(kernel) * warp_size, max_block_threads);
}

unsigned resident_blocks(const CubinKernel& kernel, unsigned threads,
                         std::size_t dynamic_shared_bytes) {
  const unsigned warps = (threads + warp_size - 1) / warp_size;
  const std::size_t shared = kernel.shared_bytes + dynamic_shared_bytes + reserved_shared_bytes;
  return std::min({32U, std::min(64U, warps_for_registers(kernel)) / warps,
                   static_cast<unsigned>((max_shared_bytes + reserved_shared_bytes) / shared)});
}

void api::occupancy(int* blocks, CUfunction handle, int threads, std::size_t dynamic_shared_bytes) {
  require(threads > 0);
  give(blocks, resident_blocks(the<Handles<Function>>().in_current_context(handle).kernel, threads,
                               dynamic_shared_bytes));
}

void api::module_load(CUmodule* handle, const void* image) {
  current_context();
  require(image != nullptr);
  if (std::strncmp(static_cast<const char*>(image), "//\n", 3) == 0) {
    unsupported("it loads cubins only, and this looks like PTX");
  }
  const Cubin cubin = read_cubin(cubin_in(static_cast<const char*>(image)));
  const int device = settings::architecture();
  require(cubin.architecture / 10 == device / 10 && cubin.architecture <= device,
          CUDA_ERROR_NO_BINARY_FOR_GPU);
  the<Handles<Module>>().add(handle, {});
  Module& module = the<Handles<Module>>().at(*handle);
  module.handle = *handle;
  for (const CubinKernel& kernel : cubin.kernels) {
    the<Handles<Function>>().add(&module.functions[kernel.symbol], make_function(module, kernel));
  }
  for (const CubinGlobal& global : cubin.globals) {
    module.globals[global.symbol] = make_global(global.initial_value);
  }
}

void api::module_unload(CUmodule handle) {
  const Module& module = the<Handles<Module>>().in_current_context(handle);
  for (const auto& [symbol, function] : module.functions) {
    the<Handles<Function>>().erase(function);
  }
  for (const auto& [symbol, global] : module.globals) {
    deallocate(global.address);
  }
  the<Handles<Module>>().erase(handle);
}

void api::module_function(CUfunction* function, CUmodule handle, const char* symbol) {
  const Module& module = the<Handles<Module>>().in_current_context(handle);
  require(symbol != nullptr);
  require(module.functions.contains(symbol), CUDA_ERROR_NOT_FOUND);
  give(function, module.functions.at(symbol));
}

void api::module_global(CUdeviceptr* address, std::size_t* bytes, CUmodule handle,
                        const char* symbol) {
  const Module& module = the<Handles<Module>>().in_current_context(handle);
  require(symbol != nullptr && (address != nullptr || bytes != nullptr));
  require(module.globals.contains(symbol), CUDA_ERROR_NOT_FOUND);
  if (address != nullptr) {
    *address = module.globals.at(symbol).address;
  }
  if (bytes != nullptr) {
    *bytes = module.globals.at(symbol).bytes;
  }
}

void api::function_module(CUmodule* module, CUfunction handle) {
  give(module, the<Handles<Function>>().at(handle).module->handle);
}

void api::function_attribute(int* value, CUfunction_attribute attribute, CUfunction handle) {
  give(value, attribute_value(the<Handles<Function>>().at(handle), attribute));
}

void api::function_set_attribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  Function& function = the<Handles<Function>>().at(handle);
  if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
    return require(value >= -1 && value <= 100);
  }
  if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) {
    function.max_cluster_blocks = value != 0 ? 16 : 8;
    return;
  }
  require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 &&
          value + function.kernel.shared_bytes <= max_shared_bytes);
  function.max_dynamic_shared_bytes = value;
}

}  // namespace standin
