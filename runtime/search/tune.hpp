#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "search/seams.hpp"
#include "space/space.hpp"

namespace hone {

struct TuneRequest {
  Space space;
  double budget_seconds = 0;
  bool is_exhaustive = false;
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Where a tuning's seconds went.
struct Profile {
  struct Phase {
    double whole = 0;
    double compiles = 0;  ///< waiting for them
    double trials = 0;
  };

  double before = 0;
  double reference = 0;  ///< with the trial worker's start
  Phase search;
  Phase races;
};

struct Tuning {
  Trial baseline;
  Trial winner;
  Trial general;
  CompiledVariant general_variant;
  std::optional<CompiledVariant> special_variant;  ///< the winner's, if it assumes something
  std::vector<Trial> trials;
  int timed = 0;
  bool cut_by_budget = false;
  std::string limitation;  ///< what kept the search from being whole, if anything
  Profile profile;
  std::optional<Trial> with_tolerance;
};

/// The budget ended before any variant was tried.
class OutOfTime : public Declined {
 public:
  OutOfTime()
      : Declined(lastingly("the budget ended before any variant was tried; raise HONE_BUDGET")) {}
};

/// Throws Declined.
[[nodiscard]] Tuning tune(TuneRequest request, Builder& builder, Measurer& measurer,
                          const Clock& clock);

}  // namespace hone
