#include "space/maths_axis.hpp"

namespace hone {
namespace {

Offer offer_flushing(const LaunchInfo& launch_info) {
  return relax_to("true", launch_info.baseline->traits.uses_float, launch_info);
}

}  // namespace

extern constinit const Axis ftz_axis = maths_axis({.name = "ftz",
                                                   .plain = "false",
                                                   .offer = offer_flushing,
                                                   .apply = pass_to_compiler,
                                                   .may_flush = true});

}  // namespace hone
