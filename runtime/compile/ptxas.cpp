#include "compile/ptxas.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

#include "compile/nvcc.hpp"
#include "hone/error.hpp"
#include "source/host_code/host_macros.hpp"
#include "support/io/descriptor.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// These would put the user's text into the empty source, or do not suit it.
bool concerns_source(const std::string& option) {
  constexpr std::array starts{"-D", "-U", "-I", "--system-include", "--pre-include"};
  return is_nvcc_switch(option) ||
         std::ranges::any_of(starts, [&](const char* start) { return option.starts_with(start); });
}

/// NVRTC has no call that takes PTX, but its ptxas takes a file among its options. So an empty
/// source gives the very code that the PTX's own source would. nvJitLink does not: it assembles
/// relocatable code, in which even a division is a call.
Compiled assemble_with_nvrtc(const cuda::Nvrtc& nvrtc, const std::string& ptx,
                             std::vector<std::string> options, const std::string& target) {
  const Descriptor file(memfd_create("hone.ptx", MFD_CLOEXEC));
  const std::string path = cat("/proc/self/fd/", file.get());
  if (!file || !(std::ofstream(path) << ptx << std::flush)) {
    throw CompileError(cat("cannot write the PTX to ", path, " for the assembler"));
  }
  options.insert(options.end(), {"--gpu-architecture=" + target, "--ptxas-options=" + path});
  if (nvrtc.release >= 1209) {
    options.insert(options.end(), {"--no-cache", "--minimal"});
  }
  const Compiled compiled = call_nvrtc(nvrtc, {}, options);
  return {.ok = compiled.ok, .log = compiled.log, .cubin = compiled.cubin};
}

}  // namespace

Compiled invoke_ptxas(const cuda::Nvrtc& nvrtc, const std::string& ptx,
                      const std::vector<std::string>& options, const std::string& target) {
  std::vector<std::string> kept{"--ptxas-options=-v"};
  std::ranges::remove_copy_if(options, std::back_inserter(kept), concerns_source);
  Compiled compiled = assemble_with_nvrtc(nvrtc, ptx, kept, target);
  if (compiled.ok || nvrtc.toolchain.nvcc.empty()) {
    return compiled;
  }
  // The PTX may be of a later release than NVRTC, and under -G NVRTC 12.1 takes no second file.
  Compiled second = assemble_with_nvcc(nvrtc, ptx, kept, target);
  if (!second.ok) {
    second.log = cat(trim(compiled.log), "\nWith nvcc too:\n", second.log);
  }
  return second;
}

}  // namespace hone
