#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "hone/argument.hpp"
#include "hone/report.hpp"

namespace hone {

struct InspectOptions {
  /// Such as "sm_80". None means the current GPU's, or sm_90 where there is no GPU.
  std::vector<std::string> archs;
  /// Threads a block, for occupancy and register steps. 0 means the baseline block.
  std::int64_t block = 0;
  std::size_t shared_bytes = 0;  ///< dynamic
};

/// How many warps fit on one multiprocessor.
struct Occupancy {
  int blocks = 0;
  int warps = 0;
  int max_warps = 0;
  /// What keeps more blocks out: "registers", "shared memory", "blocks" or "warps".
  std::vector<std::string> limits;

  [[nodiscard]] double fraction() const noexcept {
    return max_warps > 0 ? static_cast<double>(warps) / max_warps : 0.0;
  }
};

struct InspectedVariant {
  std::string arch;
  std::string flags;  ///< the simplest that give this code
  std::string code;   ///< hash of the machine code
  Resources resources;
  std::int64_t block = 0;  ///< the threads a block that `occupancy` is for
  Occupancy occupancy;
  bool is_baseline = false;
  int flag_sets = 1;  ///< how many of those compiled gave this code
};

/// What the compiler makes of a kernel. Nothing in it was run.
struct Inspection {
  std::string kernel;
  std::string source;
  std::string compiler;  ///< such as "NVRTC 13.0"
  std::vector<Parameter> parameters;
  /// One for each distinct machine code, by architecture, each architecture's baseline first.
  std::vector<InspectedVariant> variants;
  /// Axes that are left out for this kernel, and variants that did not compile, with the reasons.
  std::vector<std::string> notes;
};

}  // namespace hone
