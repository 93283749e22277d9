#include "space/axis.hpp"

namespace hone {
namespace {

std::optional<std::string> parse_policy(std::string_view text) {
  return text == "default" || text == "ca" || text == "cg" || text == "cs"
             ? std::optional<std::string>(text)
             : std::nullopt;
}

// The policy decides which cache serves a plain load, and so how old a value it may find.
// "cs" is only for pins. It evicts what later launches would find in L2, which no trial shows.
Offer offer_policies(const LaunchInfo& launch_info) {
  return launch_info.baseline->traits.accesses.communicates
             ? Offer{{},
                     "the cache policy stays, since the kernel may wait for data from outside its "
                     "block"}
             : Offer{{"cg"}};
}

void apply_policy(const Axis& axis, const std::string& value, const LaunchInfo& /*launch_info*/,
                  Variant& variant) {
  if (value != axis.plain) {
    variant.recipe.options.push_back("--ptxas-options=-dlcm=" + value);
  }
}

}  // namespace

extern constinit const Axis load_policy_axis{.name = "dlcm",
                                             .plain = "default",
                                             .takes = "default, ca, cg, cs",
                                             .parse = parse_policy,
                                             .offer = offer_policies,
                                             .apply = apply_policy,
                                             .is_ptxas_option = true};

}  // namespace hone
