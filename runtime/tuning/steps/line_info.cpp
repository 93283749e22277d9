#include "tuning/steps/line_info.hpp"

#include <algorithm>

#include "compile/fallback.hpp"
#include "space/stored_recipe.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

bool asks_for_lines(const std::string& option) {
  return option == "-lineinfo" || option == "--lineinfo" || option == "--generate-line-info" ||
         option == "-generate-line-info";
}

/// The user's options come first and in their own order, as in any other build of this run, so that
/// kernels which share globals still share a module. Throws Error.
Recipe recipe_with_lines(const CompiledVariant& variant, const Trial& trial,
                         const KernelRef& kernel) {
  const std::vector<std::string>& options = kernel.spec.pinned.pins.options;
  if (variant.recipe) {
    Recipe recipe = *variant.recipe;
    const auto plain =
        std::min(std::ssize(options) - std::ranges::count_if(options, asks_for_lines),
                 std::ssize(recipe.options));
    recipe.options.erase(recipe.options.begin(), recipe.options.begin() + plain);
    recipe.options.insert(recipe.options.begin(), options.begin(), options.end());
    return recipe;
  }
  Pinned pinned = pinned_by(trial, variant, kernel.name());
  pinned.pins.options = options;
  auto recipe = recover_recipe(variant, pinned, kernel.signature);
  if (!recipe) {
    throw Error("its record does not say how it was built");
  }
  return std::move(*recipe);
}

}  // namespace

std::optional<std::string> key_without_lines(const ChoiceScope& scope) {
  Recipe plain = scope.baseline;
  if (std::erase_if(plain.options, asks_for_lines) == 0) {
    return std::nullopt;
  }
  return choice_key({scope.source, plain, scope.pinned_axes, scope.tolerance, scope.device,
                     scope.arch, scope.problem, scope.parameters});
}

int add_lines(Choice& choice, const KernelRef& kernel, const std::string& target) {
  int compiled = 0;
  const auto rebuild = [&](CompiledVariant& variant, const Trial& trial) {
    try {
      Recipe recipe = recipe_with_lines(variant, trial, kernel);
      const auto output = kernel.engine.compiler().start(kernel.spec.source, recipe, target).get();
      compiled += output.was_compiled ? 1 : 0;
      // With state it is the plain build, whose module the program's other kernels will load too.
      if (output.build->code != variant.build.code && !variant.build.is_stateful()) {
        throw Error("the compiler now makes other machine code of it");
      }
      variant.build = *output.build;
      variant.build.slow.reset();
      variant.recipe = std::move(recipe);
    } catch (const Error& error) {
      kernel.engine.log().warning(
          cat(kernel.name(), ": a cached variant runs without line information, since ",
              first_error(error.what()), ". Run once with HONE_MODE=retune and without -lineinfo"));
    }
  };
  for (Specialisation& special : choice.specialisations) {
    rebuild(special.variant, special.report.winner);
  }
  rebuild(choice.general, choice.report.general);
  if (choice.baseline) {
    rebuild(*choice.baseline, choice.report.baseline);
  }
  return compiled;
}

}  // namespace hone
