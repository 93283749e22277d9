#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "launcher/standin_runtime/runtime.hpp"

namespace standin_runtime {
namespace {

struct Image {
  const char* fatbin = nullptr;
  std::map<int, CUmodule> modules;  ///< by device
};

struct Symbol {
  Image* image = nullptr;
  std::string name;
  CUmodule module = nullptr;
};

struct Registry {
  std::mutex mutex;
  std::map<const void*, Image> images;
  std::map<const void*, Symbol> symbols;
};

Registry& registry() {
  static auto* const all = new Registry;  // programs unregister as they exit
  return *all;
}

template <class Field>
Field field_at(const char* address) {
  Field field;
  std::memcpy(&field, address, sizeof field);
  return field;
}

Symbol loaded_symbol(const void* host_address) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().symbols.find(host_address);
  if (found == registry().symbols.end()) {
    throw CUresult{CUDA_ERROR_INVALID_HANDLE};
  }
  Symbol symbol = found->second;
  CUmodule& module = symbol.image->modules[current_device()];
  if (module == nullptr) {
    check(cuda().module_load(&module, symbol.image->fatbin));
  }
  symbol.module = module;
  return symbol;
}

void add_symbol(Image* image, const void* host_address, const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().symbols.insert({host_address, {image, name}});
}

}  // namespace

CUfunction function_of(const void* host_function) {
  const Symbol symbol = loaded_symbol(host_function);
  CUfunction function = nullptr;
  check(cuda().module_function(&function, symbol.module, symbol.name.c_str()));
  return function;
}

CUdeviceptr address_of(const void* host_variable) {
  const Symbol symbol = loaded_symbol(host_variable);
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  check(cuda().module_global(&address, &bytes, symbol.module, symbol.name.c_str()));
  return address;
}

void forget_modules() {
  const std::lock_guard lock(registry().mutex);
  for (auto& [wrapper, image] : registry().images) {
    image.modules.erase(current_device());
  }
}

RUNTIME_API Image* __cudaRegisterFatBinary(const char* wrapper) {
  const std::lock_guard lock(registry().mutex);
  return &(registry().images[wrapper] = {field_at<const char*>(wrapper + 8)});
}

RUNTIME_API void __cudaRegisterFatBinaryEnd(Image* /*image*/) {}
RUNTIME_API char __cudaInitModule(Image* /*image*/) { return 1; }

RUNTIME_API void __cudaUnregisterFatBinary(Image* image) {
  const std::lock_guard lock(registry().mutex);
  std::erase_if(registry().symbols, [&](const auto& entry) { return entry.second.image == image; });
}

// Both have more parameters, which do not matter here.
RUNTIME_API void __cudaRegisterFunction(Image* image, const void* host_function, char* /*unused*/,
                                        const char* name) {
  add_symbol(image, host_function, name);
}

RUNTIME_API void __cudaRegisterVar(Image* image, const void* host_variable, char* /*unused*/,
                                   const char* name) {
  add_symbol(image, host_variable, name);
}

RUNTIME_API int cudaGetFuncBySymbol(CUfunction* function, const void* host_function) {
  return attempt([&] { *function = function_of(host_function); });
}

RUNTIME_API int cudaGetSymbolAddress(CUdeviceptr* address, const void* host_variable) {
  return attempt([&] { *address = address_of(host_variable); });
}

}  // namespace standin_runtime
