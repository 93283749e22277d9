#pragma once

#include <string>
#include <vector>

namespace hone::fuzz {

struct CompiledSeed {
  std::string ptx;
  std::string cubin;
  std::string log;
};

/// The real NVRTC's output for a small file with globals, a call, and the kernels `k` and `other`.
[[nodiscard]] CompiledSeed compile_seed(std::vector<const char*> options);

}  // namespace hone::fuzz
