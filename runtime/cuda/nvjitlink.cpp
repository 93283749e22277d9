#include "cuda/nvjitlink.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <memory>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::cuda {
namespace {

// The few declarations of nvJitLink.h that are needed, so that hone builds without it.
using LinkHandle = void*;
enum class LinkInput : int { cubin = 1, library = 6 };  // NOLINT(performance-enum-size)

/// Beside NVRTC, or in that package among pip's CUDA 12 wheels. Empty if it is in neither.
std::string beside_nvrtc(const Nvrtc& nvrtc, const char* package, const std::string& name) {
  const std::filesystem::path own = std::filesystem::path(nvrtc.toolchain.path).parent_path();
  for (const std::filesystem::path& directory : {own, own / "../.." / package / "lib"}) {
    if (is_file(directory / name)) {
      return directory / name;
    }
  }
  return {};
}

class Linker {
 public:
  explicit Linker(const Nvrtc& nvrtc) : major_(nvrtc.release / 100) {
    const std::string name = cat("libnvJitLink.so.", major_);
    const std::string path = beside_nvrtc(nvrtc, "nvjitlink", name);
    // One from elsewhere may be too old for this NVRTC's code.
    library_ = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library_ == nullptr) {
      throw UnavailableError(cat("linking device code needs ", name, ", which is not beside ",
                                 nvrtc.toolchain.path,
                                 ". Install conda's libnvjitlink or pip's nvidia-nvjitlink"));
    }
  }

  /// True if it succeeds. The arguments must have just the types that the function takes.
  template <class... Arguments>
  bool operator()(const char* name, Arguments... arguments) const {
    const std::string symbol = cat("__nvJitLink", name, '_', major_, "_0");
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, symbol.c_str()));
    if (function == nullptr) {
      throw UnavailableError("nvJitLink has no " + symbol);
    }
    return function(arguments...) == 0;
  }

  [[nodiscard]] std::string read(LinkHandle handle, const std::string& name) const {
    std::size_t size = 0;
    std::string data((*this)((name + "Size").c_str(), handle, &size) ? size : 0, '\0');
    if (!data.empty()) {
      (*this)(name.c_str(), handle, data.data());
    }
    return data;
  }

 private:
  int major_;
  void* library_ = nullptr;
};

}  // namespace

Linked link(const Nvrtc& nvrtc, const std::vector<SourceFile>& cubins, const std::string& target,
            bool is_debug, bool with_runtime) {
  const Linker api(nvrtc);
  const std::string arch = "-arch=" + target;
  std::vector<const char*> options{arch.c_str(), "-verbose"};
  if (is_debug) {
    options.push_back("-g");
  }
  LinkHandle handle = nullptr;
  if (!api("Create", &handle, static_cast<std::uint32_t>(options.size()), options.data())) {
    return {.log = "nvJitLink cannot link for " + target};
  }
  const auto destroy = [&](LinkHandle* made) { api("Destroy", made); };
  const std::unique_ptr<LinkHandle, decltype(destroy)> owner(&handle, destroy);
  const std::string runtime =
      with_runtime ? beside_nvrtc(nvrtc, "cuda_runtime", "libcudadevrt.a") : "";
  const auto add = [&](const SourceFile& cubin) {
    return api("AddData", handle, LinkInput::cubin, cubin.text.data(), cubin.text.size(),
               cubin.path.c_str());
  };
  const bool is_linked =
      std::ranges::all_of(cubins, add) &&
      (runtime.empty() || api("AddFile", handle, LinkInput::library, runtime.c_str())) &&
      api("Complete", handle);
  Linked linked{is_linked ? api.read(handle, "GetLinkedCubin") : "",
                api.read(handle, is_linked ? "GetInfoLog" : "GetErrorLog")};
  std::erase(linked.log, '\0');
  return linked;
}

}  // namespace hone::cuda
