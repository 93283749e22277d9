#include "space/stored_recipe.hpp"

#include <algorithm>

#include "space/argument_axis.hpp"
#include "support/text.hpp"

namespace hone {

std::vector<std::uint64_t> own_parameter_sizes(const CompiledVariant& variant) {
  std::vector<std::uint64_t> sizes = variant.build.traits.parameter_sizes;
  const LaunchRule& rule = variant.launch;
  const std::size_t own =
      rule.tiling ? rule.tiling->parameters : rule.direction.value_or(sizes.size());
  sizes.resize(std::min(own, sizes.size()));
  return sizes;
}

Pinned pinned_by(const Trial& trial, const CompiledVariant& variant, const std::string& kernel) {
  Pinned pinned{kernel, pins_for(parse_flags(trial.flags, "a stored variant's flags"), "")};
  std::vector<UserParameter> parameters;
  parameters.reserve(variant.parameters.size());
  for (const auto& [name, value] : variant.parameters) {
    parameters.push_back({name, {value}});
  }
  pinned.declare(std::move(parameters));
  return pinned;
}

std::optional<Recipe> recover_recipe(const CompiledVariant& variant, const Pinned& pinned,
                                     const Signature& signature) {
  const auto changed_value = [&](std::string_view name) {
    const Axis& axis = *find_axis(name);
    const std::string* const pin = pinned.pin_of(axis);
    return pin != nullptr && *pin != axis.plain ? pin : nullptr;
  };
  Recipe recipe = pinned.baseline_recipe();
  if (!contains(variant.build.symbol, "hone_tuned")) {
    return recipe;
  }
  const Traits& traits = variant.build.traits;
  Wrapper& wrapper = recipe.wrapper.emplace(Wrapper{
      .parameters = static_cast<std::uint32_t>(own_parameter_sizes(variant).size()),
      // Values for which no specialisation helped have a guard too, but are not folded.
      .folds = changed_value("fold") != nullptr ? variant.guard.values : std::vector<Fold>(),
      .aligned = variant.guard.aligned,
      .max_threads = traits.has_launch_bounds ? traits.max_threads : 0,
      .min_blocks = traits.min_blocks,
      .max_registers = traits.max_registers,
      .spills_to_shared = changed_value("smem-spilling") != nullptr});
  // The guard has pairs, and does not say which of the two is marked.
  if (const std::string* const names = changed_value("restrict");
      names != nullptr && !variant.guard.no_alias.empty()) {
    for (const std::string_view name : names_of(*names)) {
      const auto found = std::ranges::find(signature.parameters, name, &Named::name);
      if (found == signature.parameters.end()) {
        return std::nullopt;
      }
      wrapper.restricted.push_back(static_cast<Position>(found - signature.parameters.begin()));
    }
  }
  return recipe;
}

}  // namespace hone
