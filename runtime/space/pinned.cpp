#include "space/pinned.hpp"

#include <algorithm>
#include <set>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

void check(const UserParameter& parameter, const std::string& kernel) {
  const auto refuse = [&](const char* why) {
    throw SettingError(cat(kernel, ": the user parameter '", parameter.name, "' ", why));
  };
  if (parameter.name.empty() || is_digit(parameter.name.front()) ||
      !std::ranges::all_of(parameter.name, is_word_character)) {
    refuse("needs a name that C++ allows");
  }
  if (parameter.values.empty() || parameter.values.size() > UINT16_MAX) {
    refuse("needs 1 to 65535 values");
  }
  std::set<std::string> seen;
  for (const ParameterValue& value : parameter.values) {
    if (trim(value.text()).empty() || value.text().find_first_of("\n\r") != std::string::npos) {
      refuse("has a value that is empty or spans lines");
    }
    if (!seen.insert(value.text()).second) {
      refuse("has the same value twice");
    }
  }
}

/// Whether there was such a word.
bool replace_word(std::string& text, const std::string& word, const std::string& by) {
  bool found = false;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_word_character(text[at - 1])) &&
        !is_word_character(text[at + word.size()])) {
      text.replace(at, word.size(), by);
      at += by.size() - 1;
      found = true;
    }
  }
  return found;
}

bool leaves_the_rest(const Pins& pins) {
  const auto rest = pins.axes.find(rest_flag);
  return rest != pins.axes.end() && rest->second != searched;
}

}  // namespace

void Pinned::declare(std::vector<UserParameter> declared) {
  for (UserParameter& parameter : declared) {
    check(parameter, kernel);
    if (std::ranges::count(declared, parameter.name, &UserParameter::name) > 1) {
      throw SettingError(
          cat(kernel, ": the user parameter '", parameter.name, "' is declared twice"));
    }
    const std::string flag = "-D" + parameter.name;
    const auto names_it = [&](const std::string& option) {
      return option == flag || option.starts_with(flag + '=');
    };
    const auto pin = std::ranges::find_if(pins.options, names_it);
    if (pin == pins.options.end() && leaves_the_rest(pins)) {
      parameter.values = {parameter.values.front()};
    } else if (pin != pins.options.end() && *pin != cat(flag, '=', searched)) {
      parameter.values = {*pin == flag ? std::string("1") : pin->substr(flag.size() + 1)};
      check(parameter, kernel);
    }
    std::erase_if(pins.options, names_it);
    std::erase_if(shown_options, names_it);
  }
  parameters = std::move(declared);
}

const std::string* Pinned::pin_of(const Axis& axis) const {
  const auto found = pins.axes.find(axis.name);
  return found == pins.axes.end() || found->second == searched ? nullptr : &found->second;
}

bool Pinned::searches(const Axis& axis) const {
  return pins.axes.contains(axis.name) ? pin_of(axis) == nullptr
                                       : !axis.on_request && !leaves_the_rest(pins);
}

bool Pinned::is_in_play(const Axis& axis, const LaunchInfo& launch_info) const {
  if (axis.applies != nullptr && !axis.applies(launch_info)) {
    return false;
  }
  // An inspection has no arguments, and does not find out whether the kernel can be wrapped.
  if (!launch_info.arguments && axis.stage == Stage::wrapper) {
    return axis.effect != Effect::assumption && pin_of(axis) != nullptr;
  }
  // It builds every combination, which the passes would multiply by hundreds.
  const bool must_be_named =
      axis.on_request || (!launch_info.arguments && axis.stage == Stage::passes);
  return !must_be_named || pins.axes.contains(axis.name);
}

bool Pinned::changes_build() const {
  return std::ranges::any_of(axes, [&](const Axis* axis) {
    const std::string* pin = pin_of(*axis);
    return pin != nullptr && *pin != axis->plain && axis->settle == nullptr;
  });
}

bool Pinned::searches_builds() const {
  return !parameters.empty() || std::ranges::any_of(axes, [&](const Axis* axis) {
    return axis->compiles() && !axis->on_request && searches(*axis);
  });
}

bool Pinned::may_wrap() const {
  return std::ranges::any_of(axes, [&](const Axis* axis) {
    const std::string* pin = pin_of(*axis);
    return axis->stage == Stage::wrapper &&
           (pin != nullptr ? *pin != axis->plain : searches(*axis));
  });
}

ParameterValues Pinned::baseline_parameters() const {
  std::vector<ParameterValues::Entry> entries;
  entries.reserve(parameters.size());
  for (const UserParameter& parameter : parameters) {
    entries.emplace_back(parameter.name, parameter.values.front());
  }
  return ParameterValues(std::move(entries));
}

Recipe Pinned::recipe_for(const ParameterValues& values) const {
  Recipe recipe{kernel, pins.options};
  for (const auto& [name, value] : values.entries()) {
    // A macro would break the template parameter of the same name.
    if (!replace_word(recipe.kernel, name, value.text())) {
      recipe.macros.emplace_back(name, value.text());
    }
  }
  return recipe;
}

Recipe Pinned::baseline_recipe() const {
  Variant variant{recipe_for(baseline_parameters())};
  for (const Axis* axis : axes) {
    if (axis->stage == Stage::compiler && axis->effect != Effect::assumption &&
        (!axis->on_request || pins.axes.contains(axis->name))) {
      const std::string* pin = pin_of(*axis);
      axis->apply(*axis, pin != nullptr ? *pin : std::string(axis->plain), {}, variant);
    }
  }
  return variant.recipe;
}

std::optional<Recipe> Pinned::wrapped_recipe(const LaunchInfo& launch_info) const {
  Variant variant{.recipe = baseline_recipe(), .parameters = baseline_parameters()};
  for (const Axis* axis : axes) {
    const std::string* pin = pin_of(*axis);
    if (pin != nullptr && axis->stage == Stage::wrapper && axis->effect != Effect::assumption &&
        is_in_play(*axis, launch_info) && !is_barred(*axis, launch_info)) {
      axis->apply(*axis, *pin, launch_info, variant);
    }
  }
  return variant.recipe.wrapper ? std::optional(variant.recipe) : std::nullopt;
}

std::string Pinned::target_for(const std::string& arch) const {
  const auto is_named = [&](int capability, char suffix) {
    return std::ranges::any_of(pins.dropped, [&](const std::string& option) {
      return contains(option, cat('_', capability, suffix));
    });
  };
  const int capability = parse_capability(arch);
  if (is_named(capability, 'a')) {
    return arch + 'a';
  }
  // A family's code runs on its later members too.
  for (int member = capability; member / 10 == capability / 10; --member) {
    if (is_named(member, 'f')) {
      return cat(arch.substr(0, arch.find('_') + 1), member, 'f');
    }
  }
  return arch;
}

bool is_barred(const Axis& axis, const LaunchInfo& launch_info) {
  // A pinned option holds for every kernel's one module. Anything else would make a second.
  const bool needs_own_module = axis.stage == Stage::wrapper || axis.stage == Stage::passes ||
                                (axis.compiles() && axis.effect == Effect::assumption);
  return (axis.stage == Stage::passes && launch_info.baseline->traits.is_linked) ||
         (needs_own_module && launch_info.baseline->is_stateful()) ||
         (axis.stage == Stage::wrapper && !launch_info.wrap_obstacle.empty());
}

}  // namespace hone
