#pragma once

#include <functional>
#include <vector>

#include "dispatch/guards.hpp"
#include "dispatch/modules.hpp"
#include "model/choice.hpp"

namespace hone {

using Constraints = std::vector<std::function<bool(const ParameterValues&)>>;

[[nodiscard]] bool satisfies(const Constraints& constraints, const ParameterValues& values);

/// One launch, as the application asked for it.
struct Request {
  const ShapeSource& source;
  const ShapeData& shape;  ///< the baseline's
  const Constraints& constraints;
  Passed passed;

  [[nodiscard]] SizeClass sizes() const { return size_class(shape, source.fixed() == nullptr); }
};

/// A Choice, loaded. Launching it takes no lock and allocates nothing.
class Plan {
 public:
  struct Route {
    const CompiledVariant* variant = nullptr;
    Modules::Entry entry;
    ArgumentGuard guard;
    ParameterValues parameters;
    std::int64_t max_threads = 0;
    std::uint64_t max_shared_bytes = 0;
  };

  /// The variant that a launch gets.
  struct Selection {
    std::size_t route = 0;
    Geometry geometry;
    bool is_captured = false;
  };

  Plan(Choice choice, Modules& modules);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// The first specialisation whose guard and limits hold, else the general winner if its limits
  /// do, else the baseline. A graph gets no specialisation, since its arguments can be changed
  /// where no guard sees it. Throws ArgumentError if not even the baseline can be launched.
  [[nodiscard]] Selection select(const Request& request) const;
  /// The same, but with nothing in place of the error.
  [[nodiscard]] std::optional<Selection> find(const Request& request) const;
  [[nodiscard]] CUresult try_launch(const Selection& selection, const Request& request) const;
  void launch(const Selection& selection, const Request& request) const {
    check(try_launch(selection, request), selection.geometry);
  }
  /// Throws DriverError for a launch that has failed.
  void check(CUresult result, const Geometry& geometry) const {
    if (result != CUDA_SUCCESS) {
      fail(result, geometry);
    }
  }

  [[nodiscard]] const Route& first_route() const { return routes_.front(); }
  [[nodiscard]] Modules& modules() const { return modules_; }

  /// Whether there are specialisations, and their guards have all failed.
  [[nodiscard]] bool is_miss(const Selection& selection) const {
    return !selection.is_captured && !choice_.specialisations.empty() &&
           selection.route >= choice_.specialisations.size();
  }
  /// With the selected variant as its winner.
  [[nodiscard]] Report report(const Selection& selection, bool has_trials = true) const;
  [[nodiscard]] const Choice& choice() const { return choice_; }
  /// Whether the general winner's parameters keep the constraints.
  [[nodiscard]] bool keeps(const Constraints& constraints) const {
    return satisfies(constraints, routes_[choice_.specialisations.size()].parameters);
  }

 private:
  [[noreturn]] void fail(CUresult result, const Geometry& geometry) const;
  void add_route(const CompiledVariant& variant);
  [[nodiscard]] bool fit(const Route& route, const Request& request, Geometry& geometry) const;
  [[nodiscard]] bool is_resident(const Route& route, const Geometry& geometry) const;

  Choice choice_;
  Modules& modules_;
  std::vector<Route> routes_;
};

}  // namespace hone
