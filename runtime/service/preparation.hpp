#pragma once

#include <string>

#include "service/program_state.hpp"

namespace hone {

/// Compiles the baseline and, if any axis needs one, finds out whether the kernel can be wrapped.
/// It fills those into the situation, and adds what it compiled to `compiled`.
[[nodiscard]] Space prepare_space(Compiler& compiler, const Subject& subject,
                                  const Signature& signature, const std::string& target,
                                  Situation situation, int& compiled);

}  // namespace hone
