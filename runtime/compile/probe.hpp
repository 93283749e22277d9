#pragma once

#include <span>
#include <string>

#include "hone/type_kind.hpp"
#include "model/source.hpp"

// C++ decides which kernel a call means, what its default arguments are and what a name refers to.
// A probe is a kernel that makes such a call or takes such an address, so that its PTX shows the
// answer. It never runs.
namespace hone {

inline constexpr const char* probe_name = "hone_probe";
/// An array as large as what the probe of a variable names.
inline constexpr const char* probe_size_name = "hone_probe_size";
/// Defined where only the probe needs relocatable code, which the source is then not to see.
inline constexpr const char* probe_hides_rdc = "__hone_hides_rdc";
/// Defined where the source is to be read as the host's compiler reads it.
inline constexpr const char* probe_hides_arch = "__hone_hides_arch";

/// Launches whichever kernel of the recipe's name <<<>>> would for arguments of these types.
[[nodiscard]] Recipe probe_of_call(Recipe recipe, std::span<const std::string> types);

/// Launches the recipe's kernel with only its first `given` arguments.
[[nodiscard]] Recipe probe_of_defaults(Recipe recipe, std::size_t given);

/// Compiles only if that is the very type of the recipe's kernel's parameter.
[[nodiscard]] Recipe probe_of_type(Recipe recipe, std::size_t position, const std::string& type);

/// Without the inline namespaces of Thrust, CUB and libcu++, whose names change with the release
/// and the architecture.
[[nodiscard]] std::string without_versions(std::string name);

/// A host type as code after the source can write it.
[[nodiscard]] std::string type_in_source(detail::Spelling spelling);

[[nodiscard]] Recipe probe_of_variable(Recipe recipe, const std::string& name);

}  // namespace hone
