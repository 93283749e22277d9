#pragma once

#include <string>

#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

/// Compiles the baseline and, if any axis needs one, finds out whether the kernel can be wrapped.
/// It fills those into the LaunchInfo, and adds what it compiled to `compiled`.
[[nodiscard]] Space prepare_space(Compiler& compiler, const KernelSpec& spec,
                                  const Signature& signature, const std::string& target,
                                  LaunchInfo launch_info, int& compiled,
                                  const std::stop_token& cancel = {});

/// The kernel's own, unless its baseline took so long to compile that the budget would go on a few
/// more such compiles. Its variants are then made from the baseline's PTX.
[[nodiscard]] SharedSource source_of_variants(const KernelSpec& spec, const Build& baseline);

class CompileTimedOut : public CompileError {
 public:
  CompileTimedOut() : CompileError("the compiler takes too long over it; raise HONE_BUDGET") {}
};

/// Waits for one build. Throws CompileError, which is a CompileTimedOut when patience ends.
[[nodiscard]] SharedBuild build_now(Compiler& compiler, SharedSource source, Recipe recipe,
                                    const std::string& target, const Patience& patience);

}  // namespace hone
