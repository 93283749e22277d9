#include "model/foldable.hpp"
#include "space/argument_axis.hpp"

namespace hone {
namespace {

std::vector<std::string> foldable_names(const ArgumentFacts& argument, bool takes_members) {
  std::vector<std::string> names;
  if (is_foldable(argument.kind, argument.size) && !argument.keeps_changing) {
    names.push_back(argument.name);
  }
  for (const MemberFacts& member : argument.members) {
    if (takes_members && !member.keeps_changing) {
      names.push_back(member_name(argument.name, member.value.offset));
    }
  }
  return names;
}

/// The steady ones that have a name of their own. Each costs every thread a comparison.
std::vector<Constant> foldable_constants(const LaunchInfo& launch_info) {
  constexpr std::size_t most_constants = 16;
  const Traits& traits = launch_info.baseline->traits;
  if (traits.is_linked || !obstacle_to_assumptions(launch_info).empty()) {
    return {};
  }
  const std::vector<Constant> known = steady_among(traits.constants, launch_info.variables);
  std::vector<Constant> constants;
  for (const Constant& constant : known) {
    const std::string name = name_of(constant);
    // An address differs from run to run.
    const bool may_be_address = constant.bits >> 40U != 0 && ~constant.bits >> 40U != 0;
    if (constants.size() < most_constants && !may_be_address && parse_names(name) &&
        name != "all" && name != "none" && std::ranges::count(known, name, name_of) == 1 &&
        std::ranges::count(launch_info.arguments.value(), name.substr(0, name.find('+')),
                           &ArgumentFacts::name) == 0) {
      constants.push_back(constant);
    }
  }
  return constants;
}

Offer offer_folds(const LaunchInfo& launch_info) {
  // An approximate division by a constant is a product, and 41 * (1 / 41) is below 1.
  if (launch_info.baseline->traits.rough_quotient_becomes_integer) {
    return {{}, "no argument is folded, since an approximate quotient is rounded to an integer"};
  }
  const auto list = [&](bool takes_members) {
    return offer_parts_of_arguments(launch_info, [&](Position i) {
      return foldable_names(launch_info.arguments->at(i), takes_members);
    });
  };
  // One member that changes the results must not cost the other arguments their turn.
  Offer offer = list(false);
  if (const Offer all = list(true); all.values != offer.values) {
    offer.values.push_back(all.values.front());
  }
  // Nor must the check that comes with any constant.
  std::string names = offer.values.empty() ? "" : offer.values.back();
  const std::vector<Constant> constants = foldable_constants(launch_info);
  for (const Constant& constant : constants) {
    names += (names.empty() ? "" : ",") + name_of(constant);
  }
  if (!constants.empty()) {
    offer.values.push_back(std::move(names));
  }
  return offer;
}

// The wrapper cannot name a member, so those are folded in the PTX.
void apply_folds(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  std::vector<Fold> members;
  const std::vector<Constant> constants =
      value != "none" ? foldable_constants(launch_info) : std::vector<Constant>();
  for (const std::string_view name : names_of(value)) {
    if (const auto constant = std::ranges::find(constants, name, name_of);
        constant != constants.end()) {
      variant.guard.constants.push_back(*constant);
      continue;
    }
    const Position i = position_of(name.substr(0, name.find('+')), launch_info);
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    if (name == argument.name) {
      variant.guard.values.push_back({i, argument.size, argument.bits});
      wrapper_of(variant, launch_info).folds.push_back(variant.guard.values.back());
    }
    for (const MemberFacts& member : argument.members) {
      if (name == member_name(argument.name, member.value.offset)) {
        members.push_back(member.value);
      }
    }
  }
  if (!members.empty()) {
    variant.recipe.passes.push_back(folding(members));
    variant.guard.members = std::move(members);
  }
  if (!variant.guard.constants.empty()) {
    variant.recipe.passes.push_back(folding_of_constants(variant.guard.constants));
  }
}

}  // namespace

extern constinit const Axis fold_axis =
    argument_axis({.name = "fold", .offer = offer_folds, .apply = apply_folds});

}  // namespace hone
