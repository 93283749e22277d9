#include "cuda/bare_driver.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "cuda/nvrtc.hpp"

namespace hone::test {
namespace {

template <class Function>
void find(Function& function, const char* name, int version) {
  const auto get = reinterpret_cast<PFN_cuGetProcAddress_v12000>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
  ok(get(name, reinterpret_cast<void**>(&function), version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr));
  if (function == nullptr) {
    throw std::runtime_error(std::string("the driver lacks ") + name);
  }
}

}  // namespace

void ok(CUresult result) { cuda::check(result, "set up the test"); }

const ExtraDriver& extra_driver() {
  static const ExtraDriver functions = [] {
    ExtraDriver found{};
    find(found.context_create, "cuCtxCreate", 3020);
    find(found.context_destroy, "cuCtxDestroy", 4000);
    find(found.managed_allocate, "cuMemAllocManaged", 6000);
    find(found.begin_capture, "cuStreamBeginCapture", 10010);
    find(found.end_capture, "cuStreamEndCapture", 10000);
    return found;
  }();
  return functions;
}

CUcontext use_primary_context() {
  CUcontext context = nullptr;
  ok(cuda::driver().primary_retain(&context, 0));
  ok(cuda::driver().context_set(context));
  return context;
}

int device_attribute(CUdevice_attribute attribute) {
  int value = 0;
  ok(cuda::driver().device_attribute(&value, attribute, 0));
  return value;
}

int device_architecture() {
  return 10 * device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

std::string compile(const std::string& source, const std::vector<std::string>& options,
                    int architecture) {
  static const char* const path = std::getenv("HONE_NVRTC");
  static const cuda::Nvrtc nvrtc =
      cuda::load_nvrtc(path != nullptr ? path : "", cuda::driver_version());
  const std::string target = "-arch=sm_" + std::to_string(architecture);
  std::vector<const char*> arguments{target.c_str()};
  if (nvrtc.release >= 1209) {
    arguments.push_back("--no-cache");
  }
  for (const std::string& option : options) {
    arguments.push_back(option.c_str());
  }

  nvrtcProgram program = nullptr;
  const std::string text = "extern \"C\" {\n" + source + "\n}\n";
  nvrtc.create(&program, text.c_str(), "test.cu", 0, nullptr, nullptr);
  const bool compiled =
      nvrtc.compile(program, static_cast<int>(arguments.size()), arguments.data()) == NVRTC_SUCCESS;
  std::size_t bytes = 0;
  (compiled ? nvrtc.cubin_size : nvrtc.log_size)(program, &bytes);
  std::string output(bytes, '\0');
  (compiled ? nvrtc.cubin : nvrtc.log)(program, output.data());
  nvrtc.destroy(&program);
  if (!compiled) {
    throw std::runtime_error("cannot compile a test kernel: " + output);
  }
  return output;
}

LoadedKernel::LoadedKernel(const std::string& cubin, const std::string& name) {
  CUmodule module = nullptr;
  ok(cuda::driver().module_load(&module, cubin.data()));
  module_.reset(module, cuda::driver().module_unload);
  ok(cuda::driver().module_function(&function_, module, name.c_str()));
}

int LoadedKernel::attribute(CUfunction_attribute attribute) const {
  int value = 0;
  ok(cuda::driver().function_attribute(&value, attribute, function_));
  return value;
}

CUdeviceptr LoadedKernel::global(const char* name) const {
  CUdeviceptr address = 0;
  ok(cuda::driver().module_global(&address, nullptr, module(), name));
  return address;
}

CUmemAllocationProp block_properties() {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return properties;
}

void map_writable(CUdeviceptr address, std::size_t bytes, CUmemGenericAllocationHandle block) {
  const CUmemAccessDesc access{block_properties().location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  ok(cuda::driver().map(address, bytes, 0, block, 0));
  ok(cuda::driver().set_access(address, bytes, &access, 1));
}

}  // namespace hone::test
