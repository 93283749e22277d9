#pragma once

#include <filesystem>
#include <string>

#include "model/nvcc_unit.hpp"
#include "tools/launcher/arguments.hpp"

namespace hone::launcher {

/// All but the PTX. Relative paths start at `directory`.
[[nodiscard]] NvccCompile describe(const Arguments& arguments, const std::string& source,
                                   const std::filesystem::path& directory);

}  // namespace hone::launcher
