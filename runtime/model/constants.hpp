#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/source.hpp"

// The integers in __constant__ variables that a variant can have in its code.
namespace hone {

/// None is folded that lies further into its variable, since each write of these bytes costs time.
inline constexpr std::uint64_t foldable_constant_bytes = 512;

/// A 32-bit variable of a variant's module. Unless it is 0, the variant acts as if a constant had
/// another value, so that a trial can check its code for that case.
inline constexpr const char* unfolding_switch = "__hone_unfolded";

/// For each variable by name, its first bytes, as far as the host has set them and they stay.
using SteadyBytes = std::map<std::string, std::vector<std::optional<std::uint8_t>>>;

/// Those that are steady, with their values.
[[nodiscard]] std::vector<Constant> steady_among(const std::vector<Constant>& constants,
                                                 const SteadyBytes& steady);

/// Such as "nx" or "settings+8", with no namespace.
[[nodiscard]] std::string name_of(const Constant& constant);

/// Stands for a variable among a pass's integers. NVRTC and nvcc may give it different symbols.
[[nodiscard]] std::int64_t variable_key(const std::string& name);

[[nodiscard]] PassStep folding_of_constants(const std::vector<Constant>& constants);

}  // namespace hone
