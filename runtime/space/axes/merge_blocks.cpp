#include "space/mapping_axis.hpp"
#include "support/text.hpp"

// For kernels whose threads work together, what -coarsen is for the others.
namespace hone {
namespace {

Offer offer_turns(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (!takes_turns(traits.turns, launch_info.block.x) ||
      traits.parameter_sizes.size() > Extra::last_position) {
    return {{}, "blocks are not merged, since that is only for threads that meet all together"};
  }
  // The blocks' loop lets the assembler hoist products.
  if (std::string obstacle = obstacle_to_assumptions(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  // With fewer, the last blocks would leave much of the GPU idle.
  const double fewest_blocks = 16.0 * launch_info.multiprocessors;
  const Dim grid = geometry_for(launch_info.shape, launch_info.block).grid;
  const double all = static_cast<double>(grid.x) * static_cast<double>(grid.y * grid.z);
  Offer offer;
  for (const std::int64_t blocks : {4, 2, 8, 16}) {
    if (grid.x >= blocks && all >= fewest_blocks * static_cast<double>(blocks)) {
      offer.values.push_back(cat(blocks));
    }
  }
  return offer;
}

void apply_turns(const Axis& axis, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  if (value == axis.plain) {
    return;
  }
  const std::int64_t blocks = parse_integer(value).value();
  const Dim block = variant.guard.block.emplace(call_geometry(variant, launch_info).block);
  if (is_block(block)) {
    variant.recipe.passes.push_back({"merge-blocks", {blocks, block.x}});
    variant.launch.tiling = {
        block,
        {block.x * blocks, block.y, block.z},
        static_cast<std::uint32_t>(launch_info.baseline->traits.parameter_sizes.size())};
  }
}

}  // namespace

extern constinit const Axis merge_blocks_axis = mapping_axis(
    {.name = "merge-blocks",
     .plain = "1",
     .takes = "1 to 16",
     .parse =
         [](std::string_view text) { return parse_number_or("1", text, 1, Mapping::max_lanes); },
     .offer = offer_turns,
     .apply = apply_turns});

}  // namespace hone
