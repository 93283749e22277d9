#include "space/axis.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::optional<std::string> parse_cap(std::string_view text) {
  // Build scripts pass 0 for no cap, though NVRTC would take it as the lowest.
  const auto cap = lowercase(text) == "none" ? 0 : parse_integer(text);
  if (!cap || (*cap != 0 && *cap < 16) || *cap > 255) {
    return std::nullopt;
  }
  return *cap == 0 ? "none" : cat(*cap);
}

// The caps above what the baseline uses count too: given room, the compiler takes more registers.
Offer offer_caps(const LaunchInfo& launch_info) {
  const Build& baseline = *launch_info.baseline;
  if (baseline.traits.limits_registers) {
    return {{}, "no register cap is tried, since the kernel's own launch bounds would beat it"};
  }
  if (baseline.is_ptx) {
    return {{}, "no register cap is tried, since NVRTC has no machine code for this GPU"};
  }
  Offer offer;
  const Geometry geometry = geometry_for(launch_info.shape, launch_info.block);
  for (const int cap : register_steps(launch_info.architecture, baseline.resources,
                                      geometry.block.count(), geometry.shared_bytes)) {
    offer.values.push_back(cat(cap));
  }
  return offer;
}

void apply_cap(const Axis& /*axis*/, const std::string& value, const LaunchInfo& /*launch_info*/,
               Variant& variant) {
  if (value != "none") {
    variant.recipe.options.push_back("--maxrregcount=" + value);
  }
}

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

}  // namespace

constinit const Axis bounds_axis{.name = "launch-bounds",
                                 .plain = "none",
                                 .takes = "THREADS, THREADS,BLOCKS, none",
                                 .wraps = true,
                                 .parse = parse_bounds,
                                 .offer = offer_bounds,
                                 .apply = apply_bounds};

constinit const Axis register_axis{.name = "maxrregcount",
                                   .plain = "none",
                                   .takes = "16 to 255, none",
                                   .parse = parse_cap,
                                   .offer = offer_caps,
                                   .apply = apply_cap};

}  // namespace hone
