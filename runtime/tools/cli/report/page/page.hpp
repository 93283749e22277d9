#pragma once

#include <ostream>
#include <string_view>

#include "tools/cli/report/material.hpp"

namespace hone::cli::reporting {

/// One HTML file that needs no other, and no script. Unless `all` is set, the more records there
/// are, the fewer variants it lists of each.
void write_page(std::ostream& out, const Material& material, bool all = false);

/// Whether a file starts as write_page's text does.
[[nodiscard]] bool is_own_page(std::string_view start);

}  // namespace hone::cli::reporting
