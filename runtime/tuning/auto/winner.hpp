#pragma once

#include <optional>
#include <string>

#include "dispatch/plan.hpp"

namespace hone {

/// The variants of a Choice that are to run in place of the application's own launch.
class Winner {
 public:
  /// With `is_pinned`, the choice's baseline is not the application's either. Loading waits for
  /// every stream.
  Winner(Choice choice, bool is_pinned, Modules& modules);

  /// Nothing where the application's own launch is to run, as it does in a graph: a node's kernel
  /// and arguments can be read and changed later.
  [[nodiscard]] std::optional<Plan::Selection> select(const Request& request,
                                                      bool* is_miss = nullptr) const {
    const auto selection = plan_.find(request);
    if (is_miss != nullptr) {
      *is_miss = selection && plan_.is_miss(*selection);
    }
    return selection && !selection->is_captured && gains_[selection->route] ? selection
                                                                            : std::nullopt;
  }
  /// False if the driver has refused, and the application's own launch is to meet the same error.
  [[nodiscard]] bool launch(const Plan::Selection& selection, const Request& request) const {
    return plan_.try_launch(selection, request) == CUDA_SUCCESS;
  }

  /// Both of those.
  [[nodiscard]] bool launch(const Request& request) const;
  /// The same for the first route alone, and a shape that is fixed and has no hints.
  [[nodiscard]] bool launch_first(const ShapeData& shape, const Passed& passed) const {
    if (first_.function == nullptr ||
        !holds_for_sizes(first_.block, first_.grid, first_.rule, shape) ||
        !first_.guard.holds(passed)) {
      return false;
    }
    const Geometry geometry = geometry_of(first_.rule, shape);
    return fits_within(geometry.grid, max_grid) && !cuda::is_captured(shape.stream) &&
           cuda::launch(cuda::driver(), first_.function, geometry, shape.stream, passed.bound) ==
               CUDA_SUCCESS;
  }

 private:
  /// The first route, in one place, since the driver's launch empties the CPU's caches. The driver
  /// checks its limits.
  struct First {
    CUfunction function = nullptr;  ///< null if there is more to its launch than this holds
    LaunchRule rule;
    std::optional<Dim> block;  ///< as in its Guard
    std::optional<Dim> grid;
    ArgumentGuard guard;
  };

  [[nodiscard]] bool launch_selected(const Request& request) const;

  First first_;
  std::vector<bool> gains_;  ///< for each route
  Plan plan_;
};

/// Of the specialisations that are not the baseline and have their bit in `routes`, oldest first.
/// If all are the baseline, it is the general winner's, unless that is too.
[[nodiscard]] std::vector<Report*> winning_reports(Choice& choice,
                                                   std::uint32_t routes = UINT32_MAX);

/// The same for choices whose variants run the same code.
[[nodiscard]] std::string winner_identity(const Choice& choice);

/// Whether any of its variants may overlap the launch before it.
[[nodiscard]] bool overlaps(const Choice& choice);

/// Takes out the specialisations, or if there are none, the general winner. False if that leaves
/// nothing to store, since the choice does not hold its baseline.
[[nodiscard]] bool demote(Choice& choice, const std::string& reason);

/// Has the report give the times that were seen in the application.
void restate_times(Report& report, double baseline_us, double speed_up);

}  // namespace hone
