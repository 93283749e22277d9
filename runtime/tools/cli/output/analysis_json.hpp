#pragma once

#include <string>

#include "tools/cli/report/material.hpp"

namespace hone::cli::reporting {

/// What `hone report --json` prints: the file that it wrote, and what it derived for the page.
[[nodiscard]] std::string analysis_json(const Material& material, const std::string& path,
                                        const std::string& format);

}  // namespace hone::cli::reporting
