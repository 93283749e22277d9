#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "hone/argument.hpp"

namespace hone::cli {

/// Holds every value of every ScalarType exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64, "a Number must hold any 64-bit integer");

/// bool, an integer of 1 to 8 bytes, half, bfloat16, float or double.
using ScalarType = ElementType;

inline constexpr ScalarType float32{TypeKind::floating, 4};
inline constexpr ScalarType float64{TypeKind::floating, 8};
inline constexpr ScalarType uint64{TypeKind::unsigned_integer, 8};

/// Whether kind and size make one of the types above. The functions below take only those.
[[nodiscard]] bool is_number(ScalarType type);
[[nodiscard]] bool is_real(ScalarType type);

/// The finite extremes.
[[nodiscard]] Number lowest(ScalarType type);
[[nodiscard]] Number highest(ScalarType type);

/// Whether `value` survives a store and a load. NaN does so in any real type.
[[nodiscard]] bool holds(ScalarType type, Number value);

/// The closest value of a real type, ties to even; infinity past its range.
[[nodiscard]] Number nearest(ScalarType type, Number value);

/// Rounds for a real type. Any other must hold the value.
void store(ScalarType type, Number value, std::byte* to);
[[nodiscard]] Number load(ScalarType type, const std::byte* from);

[[nodiscard]] std::string to_text(Number value);

}  // namespace hone::cli
