#include "space/maths_axis.hpp"

namespace hone {
namespace {

Offer offer_unfused(const LaunchInfo& launch_info) { return relax_to("false", true, launch_info); }

}  // namespace

extern constinit const Axis fmad_axis = maths_axis({.name = "fmad",
                                                    .plain = "true",
                                                    .on_request = true,
                                                    .offer = offer_unfused,
                                                    .apply = pass_to_compiler});

}  // namespace hone
