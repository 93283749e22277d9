#include "source/known_headers.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "source/own_headers.hpp"
#include "source/std_headers/catalogue.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view toolkit_files = R"(
builtin_types.h cooperative_groups.h cuComplex.h cublas.h cublasLt.h cublasXt.h cublas_api.h
cublas_v2.h cuda.h cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h cuda_awbarrier.h
cuda_awbarrier_helpers.h cuda_awbarrier_primitives.h cuda_bf16.h cuda_bf16.hpp
cuda_device_runtime_api.h cuda_fp16.h cuda_fp16.hpp cuda_fp4.h cuda_fp4.hpp cuda_fp6.h
cuda_fp6.hpp cuda_fp8.h cuda_fp8.hpp cuda_pipeline.h cuda_pipeline_helpers.h
cuda_pipeline_primitives.h cuda_runtime.h cuda_runtime_api.h cuda_stdint.h cufft.h cufftXt.h
cufftw.h curand.h curand_discrete.h curand_discrete2.h curand_globals.h curand_kernel.h
curand_lognormal.h curand_mrg32k3a.h curand_mtgp32.h curand_mtgp32_host.h curand_mtgp32_kernel.h
curand_mtgp32dc_p_11213.h curand_normal.h curand_normal_static.h curand_philox4x32_x.h
curand_poisson.h curand_precalc.h curand_uniform.h device_atomic_functions.h
device_atomic_functions.hpp device_double_functions.h device_functions.h
device_launch_parameters.h device_types.h driver_functions.h driver_types.h math_constants.h
mma.h sm_20_atomic_functions.h sm_20_atomic_functions.hpp sm_20_intrinsics.h sm_20_intrinsics.hpp
sm_30_intrinsics.h sm_30_intrinsics.hpp sm_32_atomic_functions.h sm_32_atomic_functions.hpp
sm_32_intrinsics.h sm_32_intrinsics.hpp sm_35_atomic_functions.h sm_35_intrinsics.h
sm_60_atomic_functions.h sm_60_atomic_functions.hpp sm_61_intrinsics.h sm_61_intrinsics.hpp
surface_functions.h surface_indirect_functions.h surface_types.h texture_fetch_functions.h
texture_indirect_functions.h texture_types.h vector_functions.h vector_functions.hpp
vector_types.h)";

constexpr std::array toolkit_folders{"cooperative_groups/", "crt/",      "cub/",       "cuda/__",
                                     "cuda/experimental/",  "cuda/std/", "nv/detail/", "thrust/"};

/// Of the empty headers, those that a machine with nvcc may lack.
constexpr std::string_view optional_headers =
    "barrier cpuid.h format latch mm_malloc.h mpi.h nccl.h nvml.h semaphore source_location";

bool is_listed(std::string_view list, std::string_view name) {
  for (std::size_t at = list.find(name); at < list.size(); at = list.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || is_space(list[at - 1])) && (end == list.size() || is_space(list[end]))) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> system_directories() {
  std::vector<std::string> directories{"/usr/local/include", "/usr/include"};
  for (const char* pattern :
       {"/usr/include/*-linux-gnu", "/usr/include/c++/*", "/usr/lib/gcc/*/*/include"}) {
    const auto found = find_paths(pattern);
    directories.insert(directories.end(), found.begin(), found.end());
  }
  return directories;
}

}  // namespace

bool holds_toolkit(const fs::path& directory) { return is_file(directory / "cuda_runtime_api.h"); }

bool is_cudas_own(const fs::path& directory, std::string_view name) {
  const auto starts = [&](const char* folder) { return name.starts_with(folder); };
  // libcu++'s public headers, such as cuda/atomic, have no extension.
  const bool is_libcudacxx = (starts("cuda/") || starts("nv/")) && !contains(name, ".");
  return (is_listed(toolkit_files, name) || is_libcudacxx ||
          std::ranges::any_of(toolkit_folders, starts)) &&
         !contains(name, "..") && holds_toolkit(directory);
}

bool is_system_header(std::string_view name) {
  // These count where no host compiler is installed, too.
  const auto lists_it = [&](const standard::CHeader& one) { return is_listed(one.names, name); };
  if (is_hones_own(name) ||
      is_listed("assert.h cassert cuda.h cuda_runtime.h cuda_runtime_api.h version", name) ||
      std::ranges::any_of(standard::c_headers(), lists_it) ||
      (is_listed(standard::empty_headers, name) && !is_listed(optional_headers, name))) {
    return true;
  }
  static const auto& directories = *new std::vector(system_directories());  // outlives exit
  return std::ranges::any_of(directories, [&](const std::string& directory) {
    return is_file(fs::path(directory) / name);
  });
}

}  // namespace hone
