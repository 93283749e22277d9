#include "ptx/passes/list.hpp"
#include "space/mapping_axis.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

Offer offer_bands(const LaunchInfo& launch_info) {
  if (std::string obstacle = obstacle_to_ordering(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  const Dim grid = geometry_for(launch_info.shape, launch_info.block).grid;
  Offer offer;
  for (const std::int64_t rows : {4, 8, 16}) {
    if (grid.x > 1 && grid.y >= rows) {
      offer.values.push_back(cat(rows));
    }
  }
  return offer;
}

void apply_band(const Axis& /*axis*/, const std::string& value, const LaunchInfo& /*launch_info*/,
                Variant& variant) {
  if (const auto rows = parse_integer(value)) {
    variant.recipe.passes.push_back({"order-blocks", {*rows}});
  }
}

}  // namespace

// Blocks walk down bands of so many rows of the grid, and not along each row.
extern constinit const Axis block_order_axis{
    .name = "block-order",
    .plain = "rows",
    .takes = "2 to 64, rows",
    .stage = Stage::passes,
    .effect = Effect::order,
    .on_request = true,
    .parse =
        [](std::string_view text) { return parse_number_or("rows", text, 2, ptx::max_band_rows); },
    .offer = offer_bands,
    .apply = apply_band,
    .may_race = true};

}  // namespace hone
