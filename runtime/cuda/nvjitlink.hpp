#pragma once

#include <string>
#include <vector>

#include "cuda/nvrtc.hpp"
#include "model/source.hpp"

namespace hone::cuda {

struct Linked {
  std::string cubin;  ///< empty if the link has failed
  std::string log;
};

/// Links relocatable cubins, given as files' texts, and if asked the device runtime, where that is
/// installed.
/// It uses the nvJitLink that came with this NVRTC, and throws UnavailableError if there is none.
[[nodiscard]] Linked link(const Nvrtc& nvrtc, const std::vector<SourceFile>& cubins,
                          const std::string& target, bool is_debug, bool with_runtime);

}  // namespace hone::cuda
