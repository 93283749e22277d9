#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/choice.hpp"
#include "model/signature.hpp"
#include "space/pinned.hpp"

// Older records have no recipes, but a trial's flags and a variant's guard say nearly as much.
namespace hone {

/// Of the kernel's own parameters, without the one that a Tiling adds.
[[nodiscard]] std::vector<std::uint64_t> own_parameter_sizes(const CompiledVariant& variant);

/// The pins that give a trial's variant, with its values for the user parameters that `variant`
/// names. Its options are those that came from HONE_FLAGS. Throws SettingError.
[[nodiscard]] Pinned pinned_by(const Trial& trial, const CompiledVariant& variant,
                               const std::string& kernel);

/// The variant's recipe, less any passes. Nothing if it has -restrict, and the signature lacks
/// those names.
[[nodiscard]] std::optional<Recipe> recover_recipe(const CompiledVariant& variant,
                                                   const Pinned& pinned,
                                                   const Signature& signature);

}  // namespace hone
