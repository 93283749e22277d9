#include "cache/keys.hpp"

#include <bit>
#include <cstdint>

#include "support/hash.hpp"

namespace hone {
namespace {

// Raise it when hone would make another Build or Signature of the same input.
constexpr int generation = 1;

Hasher hash_input(const Source& source, const Recipe& recipe) {
  return Hasher().add(source.hash).add(recipe.kernel).add(recipe.options);
}

}  // namespace

std::string signature_key(const Source& source, const Recipe& recipe) {
  return hash_input(source, recipe).add(generation).digest();
}

std::string build_key(const Source& source, const Recipe& recipe, const std::string& arch,
                      const Toolchain& toolchain) {
  Hasher hasher = hash_input(source, recipe);
  return hasher.add(generation).add(arch).add(toolchain.identity).add(source.toolkit_dirs).digest();
}

std::string choice_key(const ChoiceScope& scope) {
  Hasher hasher = hash_input(scope.source, scope.baseline);
  hasher.add(scope.pinned_axes.size());
  for (const auto& [axis, value] : scope.pinned_axes) {
    hasher.add(axis).add(value);
  }
  hasher.add(std::bit_cast<std::uint64_t>(scope.tolerance));
  return hasher.add(scope.device).add(scope.arch).add(scope.problem).digest();
}

}  // namespace hone
