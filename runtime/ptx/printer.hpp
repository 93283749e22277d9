#pragma once

#include <string>

#include "ptx/module.hpp"

namespace hone::ptx {

/// Text that parses to an equal module.
[[nodiscard]] std::string print(const Module& module);

}  // namespace hone::ptx
