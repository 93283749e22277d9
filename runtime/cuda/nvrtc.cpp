#include "cuda/nvrtc.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "hone/error.hpp"
#include "support/build_info.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone::cuda {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_release = 1201;

/// The places below a prefix where a toolkit, conda or pip puts the library.
void add_libraries_under(const std::string& prefix, std::vector<std::string>& found) {
  for (const char* directory : {"", "/lib64", "/lib", "/targets/*/lib", "/nvidia/*/lib",
                                "/lib/python3*/site-packages/nvidia/*/lib"}) {
    const auto paths = find_paths(prefix + directory + "/libnvrtc.so.[0-9][0-9]");
    found.insert(found.end(), paths.rbegin(), paths.rend());
  }
}

std::vector<std::string> candidates(const std::string& path) {
  std::vector<std::string> found;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    add_libraries_under(path, found);
    return found;
  }
  if (!path.empty()) {
    return {path};
  }
  for (const std::string& prefix : installation_prefixes()) {
    add_libraries_under(prefix, found);
  }
  if (is_file(build_info::nvrtc)) {
    found.emplace_back(build_info::nvrtc);
  }
  found.insert(found.end(), {"libnvrtc.so.13", "libnvrtc.so.12"});
  for (const char* prefix : {"/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda"}) {
    add_libraries_under(prefix, found);
  }
  return found;
}

/// The headers that came with this very library, since others may use what it lacks.
std::vector<std::string> headers_beside(const fs::path& library) {
  const fs::path root = library.parent_path().parent_path();
  std::vector<std::string> found;
  // A toolkit or conda, pip's CUDA 12 wheels, and Debian's /usr/lib/<triplet>.
  for (const char* relative : {"include", "../cuda_runtime/include", "../include"}) {
    const fs::path directory = (root / relative).lexically_normal();
    if (is_file(directory / "cuda_fp16.h")) {
      found.push_back(directory);
      break;
    }
  }
  for (const char* relative : {"include/cccl", "../cuda_cccl/include"}) {
    const fs::path directory = (root / relative).lexically_normal();
    if (is_file(directory / "cuda/std/cstdint")) {
      found.push_back(directory);
    }
  }
  return found;
}

/// pip and conda update the toolkit's headers and CCCL apart from NVRTC.
std::string identity_of_headers(const std::vector<std::string>& directories) {
  Hasher hasher;
  for (const fs::path directory : directories) {
    for (const char* name :
         {"cuda_runtime_api.h", "cuda/std/__cccl/version.h", "cub/version.cuh", "curand.h"}) {
      hasher.add(read_file(directory / name).value_or(""));
    }
  }
  return hasher.digest();
}

Toolchain describe(const Nvrtc& api) {
  Dl_info where{};
  dladdr(reinterpret_cast<void*>(api.version), &where);
  const fs::path path = fs::canonical(where.dli_fname);
  Toolchain toolchain{cat(api.release / 100, '.', api.release % 100), path};
  int count = 0;
  api.arch_count(&count);
  toolchain.archs.resize(count);
  api.archs(toolchain.archs.data());
  toolchain.include_dirs = headers_beside(path);
  toolchain.identity = cat(toolchain.version, ' ', fs::file_size(path), ' ',
                           identity_of_headers(toolchain.include_dirs));
  // NVRTC opens this by name alone, which fails outside the loader's path unless it is loaded.
  dlopen((path.parent_path() / ("libnvrtc-builtins.so." + toolchain.version)).c_str(), RTLD_NOW);
  return toolchain;
}

/// The one that came with this NVRTC is the likeliest to suit the driver.
std::string find_nvcc(const std::string& asked, const fs::path& library) {
  if (!asked.empty()) {
    return asked == "none" ? "" : asked;
  }
  std::vector<std::string> directories{library.parent_path() / "../bin",
                                       library.parent_path() / "../../../bin"};
  for (const std::string& prefix : installation_prefixes()) {
    directories.push_back(prefix + "/bin");
  }
  std::ranges::move(program_directories(), std::back_inserter(directories));
  for (const fs::path directory : directories) {
    if (is_file(directory / "nvcc")) {
      return (directory / "nvcc").lexically_normal();
    }
  }
  return {};
}

void add_nvcc(Toolchain& toolchain, const std::string& asked) {
  toolchain.nvcc = find_nvcc(asked, toolchain.path);
  std::error_code ignored;
  toolchain.nvcc_identity = cat(fs::canonical(toolchain.nvcc, ignored).string(), ' ',
                                fs::file_size(toolchain.nvcc, ignored));
}

Nvrtc open_nvrtc(const std::string& path, int driver_version) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error(dlerror());
  }
  const auto resolve = [&](const char* name) {
    void* const function = dlsym(library, name);
    if (function == nullptr) {
      throw Error(cat(path, " has no ", name));
    }
    return function;
  };
  Nvrtc api;
#define HONE_RESOLVE(member, name) \
  api.member = reinterpret_cast<decltype(api.member)>(resolve(#name));
  HONE_NVRTC_FUNCTIONS(HONE_RESOLVE)
#undef HONE_RESOLVE
  int major = 0;
  int minor = 0;
  api.version(&major, &minor);
  api.release = 100 * major + minor;
  if (api.release < oldest_release) {
    throw Error(cat(path, " is ", major, '.', minor, ", but hone needs 12.1 or later"));
  }
  if (driver_version >= 12000 && major > driver_version / 1000) {
    throw Error(cat(path, " is ", major, '.', minor, ", but the driver runs only CUDA ",
                    driver_version / 1000, " code"));
  }
  api.set_pch_heap =
      reinterpret_cast<decltype(api.set_pch_heap)>(dlsym(library, "nvrtcSetPCHHeapSize"));
  api.toolchain = describe(api);
  return api;
}

}  // namespace

Nvrtc load_nvrtc(const std::string& path, int driver_version, const std::string& nvcc) {
  std::vector<std::string> failures;
  for (const std::string& candidate : candidates(path)) {
    try {
      Nvrtc api = open_nvrtc(candidate, driver_version);
      add_nvcc(api.toolchain, nvcc);
      return api;
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
  }
  const std::string why = failures.empty() ? "there is no libnvrtc.so there" : join(failures, "; ");
  if (!path.empty()) {
    throw UnavailableError(cat("no NVRTC at HONE_NVRTC=", path, ": ", why,
                               ". Set it to libnvrtc.so.12 or .13, or to their directory"));
  }
  throw UnavailableError(cat("no NVRTC: ", why,
                             ". Install the CUDA toolkit, conda's cuda-nvrtc or pip's "
                             "nvidia-cuda-nvrtc, and set HONE_NVRTC if it is not found"));
}

}  // namespace hone::cuda
