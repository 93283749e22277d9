#include "service/preparation.hpp"

#include "compile/fallback.hpp"

namespace hone {

Space prepare_space(Compiler& compiler, const Subject& subject, const Signature& signature,
                    const std::string& target, Situation situation, int& compiled) {
  const auto start = [&](const Recipe& recipe) {
    return compiler.start(subject.source, recipe, target);
  };
  const auto finish = [&](std::future<Compiler::Output>& job) {
    const Compiler::Output output = job.get();
    compiled += output.was_compiled ? 1 : 0;
    return output.build;
  };
  Recipe recipe = subject.pinned.baseline_recipe();
  auto plain = start(recipe);
  recipe.wrapper = {.parameters = static_cast<std::uint32_t>(signature.parameters.size())};
  auto wrapped = situation.arguments && subject.pinned.may_wrap() ? start(recipe)
                                                                  : std::future<Compiler::Output>();
  situation.baseline = finish(plain);
  try {
    if (wrapped.valid()) {
      finish(wrapped);
    }
  } catch (const CompileError& error) {
    situation.wrap_obstacle = first_error(error.what());
  }

  // Pinned launch bounds are part of the baseline, and may be what lets it launch at all.
  Variant pinned{subject.pinned.baseline_recipe()};
  for (const Axis* axis : all_axes()) {
    const std::string* pin = subject.pinned.pin_of(*axis);
    if (pin != nullptr && axis->wraps && axis->effect != Effect::assumption) {
      axis->apply(*axis, *pin, situation, pinned);
    }
  }
  if (pinned.recipe.wrapper && situation.wrap_obstacle.empty() &&
      !situation.baseline->is_stateful()) {
    auto bounded = start(pinned.recipe);
    situation.baseline = finish(bounded);
  }
  return {subject.pinned, std::move(situation)};
}

}  // namespace hone
