#include "space/axis.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::optional<std::string> parse_bounds(std::string_view text) {
  const auto pieces = split(text, ',');
  const auto threads = parse_integer(pieces.front()).value_or(0);
  const auto blocks = pieces.size() == 2 ? parse_integer(pieces.back()).value_or(0) : 1;
  if (pieces.size() > 2 || threads < 1 || threads > max_block_threads || blocks < 1 ||
      blocks > 32) {
    return text == "none" ? std::optional<std::string>(text) : std::nullopt;
  }
  return pieces.size() == 2 ? cat(threads, ',', blocks) : cat(threads);
}

// For a kernel with bounds of its own, these are the only way to move its registers.
Offer offer_bounds(const LaunchInfo& launch_info) {
  const Build& baseline = *launch_info.baseline;
  const Geometry geometry = geometry_for(launch_info.shape, launch_info.block);
  const std::int64_t threads =
      baseline.traits.has_launch_bounds ? baseline.traits.max_threads : geometry.block.count();
  Offer offer;
  if (!baseline.traits.has_launch_bounds || baseline.traits.min_blocks != 0) {
    offer.values.push_back(cat(threads));
  }
  Resources resources = baseline.resources;
  for (const int step :
       register_steps(launch_info.architecture, resources, threads, geometry.shared_bytes)) {
    resources.registers = step;
    offer.values.push_back(
        cat(threads, ',',
            occupancy(launch_info.architecture, resources, threads, geometry.shared_bytes).blocks));
  }
  return offer;
}

void apply_bounds(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                  Variant& variant) {
  if (value != "none") {
    const auto pieces = split(value, ',');
    Wrapper& wrapper = wrapper_of(variant, launch_info);
    wrapper.max_threads = parse_integer(pieces.front()).value();
    wrapper.min_blocks = pieces.size() == 2 ? parse_integer(pieces.back()).value() : 0;
    wrapper.max_registers = 0;
  }
}

bool is_within_bounds(const Variant& variant, const Geometry& geometry) {
  return geometry.block.count() <= variant.recipe.wrapper->max_threads;
}

}  // namespace

extern constinit const Axis launch_bounds_axis{.name = "launch-bounds",
                                               .plain = "none",
                                               .takes = "THREADS, THREADS,BLOCKS, none",
                                               .stage = Stage::wrapper,
                                               .parse = parse_bounds,
                                               .offer = offer_bounds,
                                               .apply = apply_bounds,
                                               .admits = is_within_bounds,
                                               .overrides = "maxrregcount",
                                               .follows_maths = true,
                                               .factor_separator = ','};

}  // namespace hone
