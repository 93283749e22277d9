#pragma once

#include <filesystem>

#include "tools/cli/formats/field.hpp"
#include "tools/cli/formats/problem.hpp"

namespace hone::cli {

/// Adds one of a T1 problem's Arguments. `scope` is for its Size. Throws FormatError.
void add_argument(Problem& problem, const Field& field, const expr::Scope& scope,
                  const std::filesystem::path& directory);

}  // namespace hone::cli
