#include <array>

#include "space/mapping_axis.hpp"
#include "support/text.hpp"

// A value is how many of the call's threads each real one runs, such as 4, or 2x2 in x and y. With
// a "v" after it they are neighbours, whose accesses may merge into vectors.
namespace hone {
namespace {

struct Share {
  Dim lanes;
  bool has_neighbours = false;

  [[nodiscard]] std::string text() const { return to_string(lanes) + (has_neighbours ? "v" : ""); }
};

std::optional<Share> parse_share(std::string_view text) {
  const bool has_neighbours = text.ends_with('v');
  const auto lanes = parse_block_sizes(text.substr(0, text.size() - (has_neighbours ? 1 : 0)));
  return lanes && lanes->z == 1 && lanes->count() <= Mapping::max_lanes &&
                 (!has_neighbours || lanes->x % 2 == 0)
             ? std::optional(Share{*lanes, has_neighbours})
             : std::nullopt;
}

Offer offer_shares(const LaunchInfo& launch_info) {
  // Lanes compute once what they have in common, products too.
  for (std::string obstacle :
       {obstacle_to_mapping(launch_info), obstacle_to_assumptions(launch_info)}) {
    if (!obstacle.empty()) {
      return {{}, std::move(obstacle)};
    }
  }
  constexpr std::array<Share, 11> usual{{{4},
                                         {2},
                                         {8},
                                         {4, true},
                                         {8, true},
                                         {16, true},
                                         {{1, 2}},
                                         {{1, 4}},
                                         {{1, 8}},
                                         {{2, 2}},
                                         {{4, 4}}}};
  // With fewer, a multiprocessor would have nothing to do while they wait for memory.
  const double fewest_threads = 256.0 * launch_info.multiprocessors;
  // With more, one compile would take the time of many others, for code that no cache holds.
  constexpr std::int64_t most_instructions = 2500;
  const std::int64_t most_lanes = std::max<std::int64_t>(
      most_instructions / std::max<std::int64_t>(launch_info.baseline->traits.instructions, 1), 2);
  // Four neighbours of four bytes fill the widest access. More only spread a warp's accesses apart.
  const std::int64_t most_neighbours = launch_info.baseline->traits.has_narrow_accesses ? 16 : 4;
  const Dim call = threads_of_call(launch_info);
  const double all = all_threads_of_call(launch_info);
  Offer offer;
  for (const Share& share : usual) {
    if ((share.lanes.x == 1 || call.x >= share.lanes.x * warp_size) && call.y >= share.lanes.y &&
        share.lanes.count() <= most_lanes &&
        (!share.has_neighbours || share.lanes.x <= most_neighbours) &&
        all >= fewest_threads * static_cast<double>(share.lanes.count())) {
      offer.values.push_back(share.text());
    }
  }
  return offer;
}

void apply_share(const Axis& axis, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  if (value != axis.plain) {
    const Share share = parse_share(value).value();
    edit_mapping(variant, launch_info, [&](Mapping& mapping) {
      mapping.lanes_x = share.lanes.x;
      mapping.lanes_y = share.lanes.y;
      mapping.has_neighbours = share.has_neighbours;
    });
  }
}

std::optional<std::string> parse_coarsen(std::string_view text) {
  const auto share = parse_share(text);
  return share ? std::optional(share->text()) : std::nullopt;
}

}  // namespace

extern constinit const Axis coarsen_axis =
    mapping_axis({.name = "coarsen",
                  .plain = "1",
                  .takes = "1 to 16 threads as 4, 2x2 or, for an even number across, 4v",
                  .parse = parse_coarsen,
                  .offer = offer_shares,
                  .apply = apply_share});

}  // namespace hone
