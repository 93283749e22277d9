#pragma once

#include "tools/cli/arguments/scalar.hpp"

namespace hone::cli {

inline constexpr ScalarType int8{TypeKind::signed_integer, 1};
inline constexpr ScalarType half{TypeKind::half, 2};

}  // namespace hone::cli
