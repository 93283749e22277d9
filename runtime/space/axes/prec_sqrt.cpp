#include "space/maths_axis.hpp"

namespace hone {
namespace {

Offer offer_roots(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.root_becomes_integer) {
    return {{}, "square roots stay precise, since one is rounded to an integer"};
  }
  return relax_to("false", traits.takes_roots, launch_info);
}

}  // namespace

extern constinit const Axis prec_sqrt_axis = maths_axis(
    {.name = "prec-sqrt", .plain = "true", .offer = offer_roots, .apply = pass_to_compiler});

}  // namespace hone
