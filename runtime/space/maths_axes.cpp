#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

void pass_on(const Axis& axis, const std::string& value, const LaunchInfo& /*launch_info*/,
             Variant& variant) {
  variant.recipe.options.push_back(cat("--", axis.name, '=', value));
}

/// NVRTC lets --ftz and the like beat this one, so it adds only the fast sinf, expf and so on.
void apply_fast_math(const Axis& /*axis*/, const std::string& value,
                     const LaunchInfo& /*launch_info*/, Variant& variant) {
  if (value == "true") {
    variant.recipe.options.emplace_back("--use_fast_math");
  }
}

Offer relax_to(const char* value, bool applies, const LaunchInfo& launch_info) {
  return applies && launch_info.precision != exact ? Offer{{value}} : Offer{};
}

Offer offer_on(const LaunchInfo& launch_info) {
  return relax_to("true", launch_info.baseline->traits.uses_float, launch_info);
}

Offer offer_unfused(const LaunchInfo& launch_info) { return relax_to("false", true, launch_info); }

// An approximate 41 / 41 can be just below 1, and a check of random data would rarely see it.
Offer offer_division(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.quotient_becomes_integer) {
    return {{}, "division stays precise, since a quotient is rounded to an integer"};
  }
  return relax_to("false", traits.divides, launch_info);
}

Offer offer_roots(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  if (traits.root_becomes_integer) {
    return {{}, "square roots stay precise, since one is rounded to an integer"};
  }
  return relax_to("false", traits.takes_roots, launch_info);
}

constexpr Axis maths_axis(std::string_view name, std::string_view plain, bool on_request,
                          decltype(Axis::offer) offer, decltype(Axis::apply) apply = pass_on) {
  return {.name = name,
          .plain = plain,
          .takes = "true, false",
          .bare = name == "use_fast_math" ? "true" : "",
          .effect = Effect::rounding,
          .on_request = on_request,
          .parse = parse_switch,
          .offer = offer,
          .apply = apply};
}

}  // namespace

constinit const Axis ftz_axis = maths_axis("ftz", "false", false, offer_on);
constinit const Axis prec_div_axis = maths_axis("prec-div", "true", false, offer_division);
constinit const Axis prec_sqrt_axis = maths_axis("prec-sqrt", "true", false, offer_roots);
constinit const Axis fmad_axis = maths_axis("fmad", "true", true, offer_unfused);
constinit const Axis fast_math_axis =
    maths_axis("use_fast_math", "false", true, offer_on, apply_fast_math);

}  // namespace hone
