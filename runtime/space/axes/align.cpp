#include "space/argument_axis.hpp"

namespace hone {
namespace {

Offer offer_alignment(const LaunchInfo& launch_info) {
  return offer_parts_of_arguments(launch_info, [&](Position i) {
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    if (argument.kind == TypeKind::pointer) {
      return std::vector(argument.bits % assumed_alignment == 0 ? 1 : 0, argument.name);
    }
    return pointers_in(launch_info, i, [](const PointerFacts& pointer) {
      return pointer.address % assumed_alignment == 0;
    });
  });
}

void apply_alignment(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                     Variant& variant) {
  std::vector<PointerPlace>& members = variant.guard.pointers.aligned;
  for (const std::string_view name : names_of(value)) {
    // The wrapper cannot name a member.
    if (name.find('+') != std::string_view::npos) {
      members.push_back(places_of(std::string(name), launch_info).front());
    } else {
      variant.guard.aligned.push_back(position_of(name, launch_info));
      wrapper_of(variant, launch_info).aligned.push_back(variant.guard.aligned.back());
    }
  }
  if (!members.empty()) {
    variant.recipe.passes.push_back(qualifying("align-pointers", members));
  }
}

}  // namespace

extern constinit const Axis align_axis =
    argument_axis({.name = "align", .offer = offer_alignment, .apply = apply_alignment});

}  // namespace hone
