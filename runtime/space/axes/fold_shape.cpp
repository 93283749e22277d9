#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::optional<std::string> parse_shape_parts(std::string_view text) {
  for (const char* value : {"none", "all", "block", "grid", "block,grid"}) {
    if (text == value) {
      return value;
    }
  }
  return text == "grid,block" ? std::optional<std::string>("block,grid") : std::nullopt;
}

Offer offer_shape_parts(const LaunchInfo& launch_info) {
  if (std::string obstacle = obstacle_to_assumptions(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  // As for -fold: 41 * (1 / 41) is below 1.
  if (launch_info.baseline->traits.rough_quotient_becomes_integer) {
    return {{}, "the shape is not folded, since an approximate quotient is rounded to an integer"};
  }
  // An inspection has made its grid up, -waves changes it, and it may count clusters.
  const bool knows_grid = launch_info.arguments && !launch_info.grid_keeps_changing &&
                          !launch_info.shape.has_grid_stride &&
                          !launch_info.baseline->traits.has_clusters;
  return {{knows_grid ? "block,grid" : "block"}};
}

void apply_shape_parts(const Axis& /*axis*/, const std::string& value,
                       const LaunchInfo& launch_info, Variant& variant) {
  std::vector<PassStep>& passes = variant.recipe.passes;
  if (contains(value, "block")) {
    const Dim block = variant.guard.block.emplace(call_geometry(variant, launch_info).block);
    passes.push_back({"fold-block", {block.x, block.y, block.z}});
    passes.push_back({"fix-block", {block.x, block.y, block.z}});
  }
  if (contains(value, "grid")) {
    const Dim grid = variant.guard.grid.emplace(call_geometry(variant, launch_info).grid);
    passes.push_back({"fold-grid", {grid.x, grid.y, grid.z}});
  }
}

}  // namespace

extern constinit const Axis fold_shape_axis{
    .name = "fold-shape",
    .plain = "none",
    .takes = "block, grid, both with a comma between, all, none",
    .bare = "all",
    .stage = Stage::passes,
    .effect = Effect::assumption,
    .parse = parse_shape_parts,
    .offer = offer_shape_parts,
    .apply = apply_shape_parts,
    .is_list = true};

}  // namespace hone
