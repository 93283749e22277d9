#include "space/mapping_axis.hpp"

#include <algorithm>

namespace hone {

std::string obstacle_to_mapping(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.independence != Independence::threads) {
    return "threads are not regrouped, since they may depend on one another";
  }
  if (!launch_info.shape.attributes.empty()) {
    return "threads are not regrouped, since the launch ties its blocks together";
  }
  // blockDim becomes a constant, as under -fold-shape.
  if (traits.rough_quotient_becomes_integer) {
    return "threads are not regrouped, since an approximate quotient is rounded to an integer";
  }
  return traits.parameter_sizes.size() > Extra::last_position
             ? "threads are not regrouped, since the kernel has too many parameters"
             : "";
}

std::string obstacle_to_ordering(const LaunchInfo& launch_info) {
  return launch_info.baseline->traits.independence < Independence::blocks
             ? "blocks keep their order, since they may depend on it"
             : "";
}

Dim threads_of_call(const LaunchInfo& launch_info) {
  const Geometry call = geometry_for(launch_info.shape, launch_info.block);
  return {call.grid.x * call.block.x, call.grid.y * call.block.y, call.grid.z * call.block.z};
}

double all_threads_of_call(const LaunchInfo& launch_info) {
  const Dim call = threads_of_call(launch_info);
  return static_cast<double>(call.x) * static_cast<double>(call.y * call.z);
}

void edit_mapping(Variant& variant, const LaunchInfo& launch_info,
                  const std::function<void(Mapping&)>& edit) {
  std::vector<PassStep>& passes = variant.recipe.passes;
  auto step = std::ranges::find(passes, Mapping::pass, &PassStep::name);
  const Dim block = variant.guard.block.emplace(call_geometry(variant, launch_info).block);
  if (!is_block(block)) {
    return;  // a shape function may give anything, and no launch keeps such a guard
  }
  Mapping mapping = step != passes.end()
                        ? Mapping::of(step->arguments)
                        : Mapping{.block = block, .threads = block, .grid = variant.guard.grid};
  edit(mapping);
  (step != passes.end() ? *step : passes.emplace_back()) = mapping.step();
  variant.launch.tiling = {
      mapping.real_block(), mapping.tile(),
      static_cast<std::uint32_t>(launch_info.baseline->traits.parameter_sizes.size())};
}

}  // namespace hone
