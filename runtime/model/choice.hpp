#pragma once

#include <cstdint>

#include "hone/report.hpp"
#include "model/build.hpp"

namespace hone {

/// All that a launch needs, with no compiler.
struct Choice {
  Report report;
  Build build;  ///< the winner's
  /// The budget that ended the search early, or 0 if it ran its course.
  std::int64_t cut_by_budget_ms = 0;
  std::int64_t created = 0;  ///< seconds since 1970
};

}  // namespace hone
