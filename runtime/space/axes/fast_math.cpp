#include <array>

#include "space/maths_axis.hpp"

namespace hone {
namespace {

Offer offer_fast_math(const LaunchInfo& launch_info) {
  return relax_to("true", launch_info.baseline->traits.uses_float, launch_info);
}

/// NVRTC lets --ftz and the like beat this one, so it adds only the fast sinf, expf and so on.
void apply_fast_math(const Axis& /*axis*/, const std::string& value,
                     const LaunchInfo& /*launch_info*/, Variant& variant) {
  if (value == "true") {
    variant.recipe.options.emplace_back("--use_fast_math");
  }
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> implied_by_fast_math{
    {{"ftz", "true"}, {"prec-div", "false"}, {"prec-sqrt", "false"}}};

}  // namespace

extern constinit const Axis fast_math_axis = maths_axis({.name = "use_fast_math",
                                                         .plain = "false",
                                                         .bare = "true",
                                                         .on_request = true,
                                                         .offer = offer_fast_math,
                                                         .apply = apply_fast_math,
                                                         .implies = implied_by_fast_math,
                                                         .may_flush = true});

}  // namespace hone
