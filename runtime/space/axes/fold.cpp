#include "space/argument_axis.hpp"

namespace hone {
namespace {

Offer offer_folds(const LaunchInfo& launch_info) {
  // An approximate division by a constant is a product, and 41 * (1 / 41) is below 1.
  if (launch_info.baseline->traits.rough_quotient_becomes_integer) {
    return {{}, "no argument is folded, since an approximate quotient is rounded to an integer"};
  }
  return offer_arguments(launch_info, [&](Position i) {
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    return argument.kind >= TypeKind::boolean && argument.kind <= TypeKind::bfloat16 &&
           argument.size <= sizeof argument.bits && !argument.keeps_changing;
  });
}

void apply_folds(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  for (const Position i : positions_of(value, launch_info)) {
    const Fold fold{i, launch_info.arguments->at(i).size, launch_info.arguments->at(i).bits};
    wrapper_of(variant, launch_info).folds.push_back(fold);
    variant.guard.values.push_back(fold);
  }
}

}  // namespace

extern constinit const Axis fold_axis =
    argument_axis({.name = "fold", .offer = offer_folds, .apply = apply_folds});

}  // namespace hone
