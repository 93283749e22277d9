#pragma once

#include "hone/export.hpp"

namespace hone {

/// The version of the library that is loaded, as "major.minor.patch".
[[nodiscard]] HONE_API const char* version() noexcept;

}  // namespace hone
