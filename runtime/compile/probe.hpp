#pragma once

#include <span>
#include <string>

#include "model/source.hpp"

// C++ decides which kernel a call means, what its default arguments are and what a name refers to.
// A probe is a kernel that makes such a call or takes such an address, so that its PTX shows the
// answer. It never runs.
namespace hone {

inline constexpr const char* probe_name = "hone_probe";

/// Launches whichever kernel of the recipe's name <<<>>> would for arguments of these types.
[[nodiscard]] Recipe probe_of_call(Recipe recipe, std::span<const std::string> types);

/// Launches the recipe's kernel with only its first `given` arguments.
[[nodiscard]] Recipe probe_of_defaults(Recipe recipe, std::size_t given);

[[nodiscard]] Recipe probe_of_variable(Recipe recipe, const std::string& name);

}  // namespace hone
