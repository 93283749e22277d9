#pragma once

#include <string>

#include "hone/inspection.hpp"

namespace hone::cli {

/// A table for each architecture, and what they mean.
[[nodiscard]] std::string inspection_text(const Inspection& inspection,
                                          const InspectOptions& options);

}  // namespace hone::cli
