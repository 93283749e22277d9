#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::optional<std::string> parse_level(std::string_view text) {
  const auto level = parse_integer(text);
  return level && *level >= 0 && *level <= 10 ? std::optional(cat(*level)) : std::nullopt;
}

Offer offer_levels(const LaunchInfo& /*launch_info*/) { return {{"0", "2", "7", "10"}}; }

void apply_level(const Axis& axis, const std::string& value, const LaunchInfo& /*launch_info*/,
                 Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.options.push_back("--ptxas-options=--register-usage-level=" + value);
  }
}

}  // namespace

extern constinit const Axis register_usage_axis{.name = "register-usage-level",
                                                .plain = "5",
                                                .takes = "0 to 10",
                                                .on_request = true,
                                                .parse = parse_level,
                                                .offer = offer_levels,
                                                .apply = apply_level,
                                                .is_ptxas_option = true};

}  // namespace hone
