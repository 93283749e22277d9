#include "dispatch/plan.hpp"

#include <algorithm>

#include "cuda/device.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

int attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  cuda::check(cuda::driver().function_attribute(&value, which, function),
              "read the kernel's limits");
  return value;
}

bool is_within(const Plan::Route& route, const Geometry& geometry) {
  return fits_within(geometry.grid, max_grid) && lies_in(geometry.block, max_block) &&
         geometry.block.count() <= route.max_threads &&
         geometry.shared_bytes <= route.max_shared_bytes;
}

}  // namespace

bool satisfies(const Constraints& constraints, const ParameterValues& values) {
  return std::ranges::all_of(constraints,
                             [&](const auto& constraint) { return constraint(values); });
}

Plan::Plan(Choice choice, Modules& modules) : choice_(std::move(choice)), modules_(modules) {
  for (const Specialisation& specialisation : choice_.specialisations) {
    add_route(specialisation.variant);
  }
  add_route(choice_.general);
  if (choice_.baseline) {
    add_route(*choice_.baseline);
  }
}

void Plan::add_route(const CompiledVariant& variant) {
  const Modules::Entry entry = modules_.load(variant.build, variant.launch.carveout);
  routes_.push_back({&variant, entry, ArgumentGuard(variant.guard, modules_),
                     ParameterValues({variant.parameters.begin(), variant.parameters.end()}),
                     attribute(entry.function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                     static_cast<std::uint64_t>(attribute(
                         entry.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))});
}

bool Plan::fit(const Route& route, const Request& request, Geometry& geometry) const {
  const CompiledVariant& variant = *route.variant;
  if (!satisfies(request.constraints, route.parameters) || !route.guard.holds(request.passed)) {
    return false;
  }
  const auto lay_out = [&](const ShapeData& shape) {
    set_geometry(geometry, variant.launch, shape);
    return holds_for_shape(variant.guard, variant.launch, shape);
  };
  if (request.source.fixed() != nullptr) {
    if (!lay_out(request.shape)) {
      return false;
    }
  } else if (const Shape shape = request.source(route.parameters);
             !takes_rule(shape.data(), variant.launch) || !lay_out(shape.data())) {
    return false;
  }
  return is_within(route, geometry) &&
         (!geometry.attributes.is_cooperative || is_resident(route, geometry));
}

bool Plan::is_resident(const Route& route, const Geometry& geometry) const {
  const std::int64_t blocks = cuda::resident_blocks(route.entry.function, geometry);
  // Clusters leave some multiprocessors unused, so a variant must then hold what the baseline does.
  const bool has_clusters =
      geometry.attributes.has_cluster() || route.variant->build.traits.has_clusters;
  return blocks >= geometry.grid.count() &&
         (!has_clusters ||
          blocks >= cuda::resident_blocks(routes_.back().entry.function, geometry));
}

std::optional<Plan::Selection> Plan::find(const Request& request) const {
  Selection selection{.is_captured = cuda::is_captured(request.shape.stream)};
  selection.route = selection.is_captured ? choice_.specialisations.size() : 0;
  for (; selection.route < routes_.size(); ++selection.route) {
    if (fit(routes_[selection.route], request, selection.geometry)) {
      return selection;
    }
  }
  return std::nullopt;
}

Plan::Selection Plan::select(const Request& request) const {
  if (const auto selection = find(request)) {
    return *selection;
  }
  const Route& last = routes_.back();
  const std::string& kernel = choice_.report.kernel;
  if (!satisfies(request.constraints, last.parameters)) {
    throw ArgumentError(cat(kernel, " cannot be launched: the baseline breaks a constraint"));
  }
  const Geometry wanted = geometry_of(last.variant->launch, request.shape);
  if (wanted.attributes.is_cooperative && is_within(last, wanted)) {
    throw ArgumentError(
        cat(kernel, " cannot be launched: ",
            too_many_to_cooperate(wanted, cuda::resident_blocks(last.entry.function, wanted))));
  }
  throw ArgumentError(cat(kernel, " cannot be launched: the grid is ", to_string(wanted.grid),
                          " blocks of ", to_string(wanted.block), " threads with ",
                          wanted.shared_bytes, " bytes of shared memory, but at most ",
                          to_string(max_grid), " blocks of ", last.max_threads, " threads with ",
                          last.max_shared_bytes, " bytes can be"));
}

CUresult Plan::try_launch(const Selection& selection, const Request& request) const {
  const Modules::Entry& entry = routes_[selection.route].entry;
  if (selection.is_captured) {
    entry.loaded->is_captured = true;
  }
  return modules_.launch(entry, selection.geometry, request.shape.stream, request.passed.bound);
}

void Plan::fail(CUresult result, const Geometry& geometry) const {
  cuda::fail(result, cat("launch ", choice_.report.kernel, " with ", to_string(geometry.grid),
                         " blocks of ", to_string(geometry.block), " threads and ",
                         geometry.shared_bytes, " shared bytes")
                         .c_str());
}

Report Plan::report(const Selection& selection, bool has_trials) const {
  const auto of = [&](const auto& holder) {
    return has_trials ? with_trials(holder.report, holder.packed_trials) : holder.report;
  };
  const std::size_t specials = choice_.specialisations.size();
  if (selection.route < specials) {
    return of(choice_.specialisations[selection.route]);
  }
  Report report = of(choice_);
  report.winner = selection.route == specials ? report.general : report.baseline;
  report.guard.clear();
  return report;
}

}  // namespace hone
