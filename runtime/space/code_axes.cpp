#include "space/axis.hpp"
#include "support/text.hpp"

// Ways to steer the code generator that leave results alone.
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

std::optional<std::string> parse_level(std::string_view text) {
  const auto level = parse_integer(text);
  return level && *level >= 0 && *level <= 10 ? std::optional(cat(*level)) : std::nullopt;
}

std::optional<std::string> parse_policy(std::string_view text) {
  return text == "default" || text == "ca" || text == "cg" || text == "cs"
             ? std::optional<std::string>(text)
             : std::nullopt;
}

// The policy decides which cache serves a plain load, and so how old a value it may find.
Offer offer_policies(const LaunchInfo& launch_info) {
  return launch_info.baseline->traits.accesses.communicates
             ? Offer{{},
                     "the cache policy stays, since the kernel may wait for data from outside its "
                     "block"}
             : Offer{{"cg", "cs"}};
}

void pass_to_ptxas(const Axis& axis, const std::string& value, const LaunchInfo& /*launch_info*/,
                   Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.options.push_back(
        cat("--ptxas-options=", axis.name == "dlcm" ? "-" : "--", axis.name, '=', value));
  }
}

}  // namespace

constinit const Axis spilling_axis{.name = "smem-spilling",
                                   .plain = "false",
                                   .takes = "true, false",
                                   .wraps = true,
                                   .on_request = true,
                                   .parse = parse_switch,
                                   .offer = offer_spilling,
                                   .apply = apply_spilling};

constinit const Axis usage_axis{.name = "register-usage-level",
                                .plain = "5",
                                .takes = "0 to 10",
                                .on_request = true,
                                .parse = parse_level,
                                .offer =
                                    [](const LaunchInfo&) {
                                      return Offer{{"0", "2", "7", "10"}};
                                    },
                                .apply = pass_to_ptxas};

constinit const Axis load_policy_axis{.name = "dlcm",
                                      .plain = "default",
                                      .takes = "default, ca, cg, cs",
                                      .parse = parse_policy,
                                      .offer = offer_policies,
                                      .apply = pass_to_ptxas};

}  // namespace hone
