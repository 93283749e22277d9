#pragma once

#include <optional>
#include <string>

#include "cache/keys.hpp"
#include "tuning/steps/tuner.hpp"

// -lineinfo changes no machine code, so a run with it can borrow the choice of the runs without.
namespace hone {

/// The key of those runs. Nothing unless the options ask for line information.
[[nodiscard]] std::optional<std::string> key_without_lines(const ChoiceScope& scope);

/// Builds the variants of such a choice again, with the kernel's options. One whose machine code
/// would change has not been checked, so it stays as it is, with a warning. Returns how many were
/// compiled.
[[nodiscard]] int add_lines(Choice& choice, const KernelRef& kernel, const std::string& target);

}  // namespace hone
