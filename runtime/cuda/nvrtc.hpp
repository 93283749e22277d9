#pragma once

#include <nvrtc.h>

#include <string>

#include "model/build.hpp"

// clang-format off
#define HONE_NVRTC_FUNCTIONS(X)                 \
  X(version, nvrtcVersion)                      \
  X(error_string, nvrtcGetErrorString)          \
  X(arch_count, nvrtcGetNumSupportedArchs)      \
  X(archs, nvrtcGetSupportedArchs)              \
  X(create, nvrtcCreateProgram)                 \
  X(destroy, nvrtcDestroyProgram)               \
  X(add_name, nvrtcAddNameExpression)           \
  X(lowered_name, nvrtcGetLoweredName)          \
  X(compile, nvrtcCompileProgram)               \
  X(log_size, nvrtcGetProgramLogSize)           \
  X(log, nvrtcGetProgramLog)                    \
  X(ptx_size, nvrtcGetPTXSize)                  \
  X(ptx, nvrtcGetPTX)                           \
  X(cubin_size, nvrtcGetCUBINSize)              \
  X(cubin, nvrtcGetCUBIN)
// clang-format on

namespace hone::cuda {

/// libnvrtc, loaded at run time. Only workers load it.
struct Nvrtc {
#define HONE_MEMBER(member, name) decltype(&(name)) member = nullptr;
  HONE_NVRTC_FUNCTIONS(HONE_MEMBER)
#undef HONE_MEMBER
  nvrtcResult (*set_pch_heap)(std::size_t) = nullptr;  ///< null where there are no PCH files
  int release = 0;                                     ///< 1300 for 13.0
  Toolchain toolchain;
  /// Where a compile may make a Scratch. The library removes it if it has to kill the worker.
  std::string scratch;
};

/// `path` is the library or a directory with it. With none, it searches for an NVRTC whose code
/// a driver of that version can load. `nvcc` is as Settings::nvcc. Throws UnavailableError.
[[nodiscard]] Nvrtc load_nvrtc(const std::string& path, int driver_version,
                               const std::string& nvcc = "none");

/// A program's log, PTX or cubin, by its pair of functions. Empty if it has none.
[[nodiscard]] std::string read_output(nvrtcProgram program, auto get_size, auto get) {
  std::size_t size = 0;
  std::string data(get_size(program, &size) == NVRTC_SUCCESS ? size : 0, '\0');
  if (!data.empty()) {
    get(program, data.data());
  }
  return data;
}

}  // namespace hone::cuda
