#pragma once

#include <string>
#include <vector>

#include "search/explorer.hpp"
#include "search/seams.hpp"
#include "space/space.hpp"

namespace hone {

struct TuneRequest {
  Space space;
  double budget_seconds = 0;
  ProgressCallback progress;
};

struct Tuning {
  Trial baseline;
  Trial winner;
  SharedBuild build;  ///< the winner's
  std::vector<Trial> trials;
  int timed = 0;
  bool cut_by_budget = false;
  std::string limitation;  ///< what kept the search from being whole, if anything
};

/// Throws Declined.
[[nodiscard]] Tuning tune(TuneRequest request, Builder& builder, Measurer& measurer,
                          const Clock& clock);

}  // namespace hone
