#include "tools/launcher/graft.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "tools/launcher/object_file.hpp"
#include "tools/launcher/stub/stub.hpp"

namespace hone::launcher {
namespace {

constexpr auto wrapped = std::to_array<std::string_view>({
    "__cudaRegisterFatBinary",
    "__cudaRegisterFunction",
    "__cudaGetKernel",
    "__cudaLaunchKernel",
    "__cudaLaunchKernel_ptsz",
    "cudaGetKernel",
    "cudaLaunchKernel",
    "cudaLaunchKernel_ptsz",
    "cudaLaunchKernelExC",
    "cudaLaunchKernelExC_ptsz",
    "cudaLaunchCooperativeKernel",
    "cudaLaunchCooperativeKernel_ptsz",
    "cudaFuncSetAttribute",
    "cudaFuncSetCacheConfig",
    "cudaDeviceReset",
    "cudaMemcpyToSymbol",
    "cudaMemcpyToSymbol_ptds",
    "cudaMemcpyToSymbolAsync",
    "cudaMemcpyToSymbolAsync_ptsz",
    "cudaMalloc",
    "cudaMallocPitch",
    "cudaMalloc3D",
    "cudaMallocArray",
    "cudaMalloc3DArray",
    "cudaMallocAsync",
    "cudaMallocAsync_ptsz",
    "cudaMallocFromPoolAsync",
    "cudaMallocFromPoolAsync_ptsz",
});

#if defined(__aarch64__)
constexpr int own_machine = EM_AARCH64;
#elif defined(__powerpc64__)
constexpr int own_machine = EM_PPC64;
#else
constexpr int own_machine = EM_X86_64;
#endif

void write_payload(const std::filesystem::path& path, std::string_view index,
                   const std::string& library) {
  const hone_stub::Payload start{index.size(), library.size() + 1};
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&start), sizeof start);
  if (!(file << index << library << '\0' << std::flush)) {
    const std::string reason = system_error_text();
    throw Error(cat("cannot write ", path.native(), ": ", reason));
  }
}

void run_tool(const Words& command, const std::filesystem::path& scratch,
              const Children& children) {
  const auto log = scratch / "hone.log";
  if (children.run(command, environment(), log) != 0) {
    const std::string output = read_file(log).value_or("");
    throw Error(cat(command[0], " failed: ", split(output, '\n').front()));
  }
}

}  // namespace

std::span<const std::string_view> wrapped_functions() { return wrapped; }

Need need_of(std::string_view object) {
  const auto symbols = read_symbols(object, "cuda");
  if (!symbols) {
    throw Error("it is not a 64-bit ELF object");
  }
  const auto calls = [&](std::string_view name) { return symbols->undefined.contains(name); };
  // Every .cu file registers an image, even one with nothing in it. An object has the stub already
  // if "nvcc" is a script that runs hone.
  if (std::ranges::none_of(wrapped_functions().subspan(1), calls) ||
      !read_symbols(object, "_ZN9hone_stub")->defined.empty()) {
    return Need::nothing;
  }
  if (symbols->machine != own_machine) {
    throw Error("it is for another kind of processor than this hone");
  }
  for (const std::string_view name : wrapped) {
    if (calls(cat("__real_", name)) || calls(cat("__wrap_", name)) ||
        symbols->defined.contains(cat("__wrap_", name))) {
      throw Error(cat("it wraps ", name, " itself"));
    }
  }
  return calls("__cudaRegisterFunction") ? Need::stub_and_index : Need::stub;
}

void graft(const std::filesystem::path& object, std::string_view index,
           const Installation& installation, const std::filesystem::path& scratch,
           const Children& children) {
  const auto target = canonical(object);
  const auto payload = scratch / "hone.payload";
  const auto linked = scratch / "hone.linked";
  const auto finished = scratch / "hone.finished";
  write_payload(payload, index, installation.library());

  Words link{"ld", "-r", "-o", linked, target, installation.stub()};
  Words finish{"objcopy",
               "--update-section",
               ".rodata.hone_payload=" + payload.native(),
               "--wildcard",
               "--localize-symbol=_ZN9hone_stub*",
               linked,
               finished};
  for (const std::string_view name : wrapped) {
    link.push_back(cat("--wrap=", name));
    finish.push_back(cat("--localize-symbol=__wrap_", name));
  }
  run_tool(link, scratch, children);
  run_tool(finish, scratch, children);

  const auto bytes = read_file(finished);
  if (!bytes) {
    const std::string reason = system_error_text();
    throw Error(cat("cannot read ", finished.native(), ": ", reason));
  }
  replace_file(target, *bytes, static_cast<mode_t>(status(target).permissions()));
}

}  // namespace hone::launcher
