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

}  // namespace

extern constinit const Axis register_cap_axis{.name = "maxrregcount",
                                              .plain = "none",
                                              .takes = "16 to 255, none",
                                              .parse = parse_cap,
                                              .offer = offer_caps,
                                              .apply = apply_cap,
                                              .is_always_safe = true,
                                              .follows_maths = true};

}  // namespace hone
