#include "space/axis.hpp"

namespace hone {
namespace {

Offer offer_spilling(const LaunchInfo& launch_info) {
  const bool has_dynamic =
      launch_info.shape.shared_bytes != 0 || launch_info.shape.shared_bytes_per_thread != 0;
  return has_dynamic
             ? Offer{{}, "registers cannot spill to shared memory beside dynamic shared memory"}
             : Offer{{"true"}};
}

void apply_spilling(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                    Variant& variant) {
  if (value == "true") {
    wrapper_of(variant, launch_info).spills_to_shared = true;
  }
}

}  // namespace

extern constinit const Axis spilling_axis{.name = "smem-spilling",
                                          .plain = "false",
                                          .takes = "true, false",
                                          .stage = Stage::wrapper,
                                          .on_request = true,
                                          .parse = parse_switch,
                                          .offer = offer_spilling,
                                          .apply = apply_spilling};

}  // namespace hone
