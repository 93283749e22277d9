#include "space/argument_axis.hpp"

namespace hone {
namespace {

Offer offer_alignment(const LaunchInfo& launch_info) {
  return offer_arguments(launch_info, [&](Position i) {
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    return argument.kind == TypeKind::pointer && argument.bits % assumed_alignment == 0;
  });
}

void apply_alignment(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                     Variant& variant) {
  for (const Position i : positions_of(value, launch_info)) {
    wrapper_of(variant, launch_info).aligned.push_back(i);
    variant.guard.aligned.push_back(i);
  }
}

}  // namespace

extern constinit const Axis align_axis =
    argument_axis({.name = "align", .offer = offer_alignment, .apply = apply_alignment});

}  // namespace hone
