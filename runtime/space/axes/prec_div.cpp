#include "space/maths_axis.hpp"

namespace hone {
namespace {

// An approximate 41 / 41 can be just below 1, and a check of random data would rarely see it.
Offer offer_division(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.quotient_becomes_integer) {
    return {{}, "division stays precise, since a quotient is rounded to an integer"};
  }
  return relax_to("false", traits.divides, launch_info);
}

}  // namespace

extern constinit const Axis prec_div_axis = maths_axis(
    {.name = "prec-div", .plain = "true", .offer = offer_division, .apply = pass_to_compiler});

}  // namespace hone
