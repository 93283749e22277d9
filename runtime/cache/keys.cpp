#include "cache/keys.hpp"

#include <bit>
#include <cstdint>
#include <filesystem>

#include "hone/settings.hpp"
#include "model/codec.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// Raise one when hone would make another Build or Signature of the same input. A stored choice is
// reached through its signature, so a machine with no NVRTC loses its choices with the second.
constexpr int build_generation = 10;
constexpr int signature_generation = 1;

constexpr const char* source_part = "hash of the source";

std::string listed(const std::vector<std::string>& words) {
  return words.empty() ? "none" : join(words, " ");
}

/// Stored choices are found by a hash of the kernel, the options and the macros, which a field that
/// is new to the encoding would change. So the encoding counts only where a recipe has more.
Hasher hash_baseline(const Source& source, const Recipe& recipe) {
  Hasher hasher;
  hasher.add(source.hash).add(recipe.kernel).add(recipe.options).add(recipe.macros.size());
  for (const auto& [name, value] : recipe.macros) {
    hasher.add(name).add(value);
  }
  const Recipe plain{.kernel = recipe.kernel, .options = recipe.options, .macros = recipe.macros};
  if (const std::string whole = encode(recipe); whole != encode(plain)) {
    hasher.add(whole);
  }
  return hasher;
}

}  // namespace

std::string signature_key(const Source& source, const Recipe& recipe) {
  return hash_baseline(source, recipe).add(signature_generation).digest();
}

std::string build_key(const Source& source, const Recipe& recipe, const std::string& arch,
                      const Toolchain& toolchain) {
  Hasher hasher;
  hasher.add(source.hash).add(encode(recipe));
  if (source.needs_nvcc) {
    hasher.add(toolchain.nvcc_identity);
  }
  if (source.nvcc) {
    hasher.add(static_cast<int>(source.nvcc->from_source)).add(source.nvcc->text_hash);
  }
  // A toolkit that -I names may be updated where it lies.
  for (const std::filesystem::path directory : source.toolkit_dirs) {
    for (const char* header : {"cuda_runtime_api.h", "cub/version.cuh", "cccl/cub/version.cuh"}) {
      std::error_code ignored;
      hasher.add(last_write_time(directory / header, ignored).time_since_epoch().count());
    }
  }
  return hasher.add(build_generation)
      .add(arch)
      .add(toolchain.identity)
      .add(source.toolkit_dirs)
      .digest();
}

std::string choice_key(const ChoiceScope& scope) {
  Hasher hasher = hash_baseline(scope.source, scope.baseline);
  hasher.add(scope.pinned_axes.size());
  for (const auto& [axis, value] : scope.pinned_axes) {
    hasher.add(axis).add(value);
  }
  for (const UserParameter& parameter : scope.parameters) {
    hasher.add(parameter.name).add(parameter.values.size());
    for (const ParameterValue& value : parameter.values) {
      hasher.add(value.text());
    }
  }
  hasher.add(std::bit_cast<std::uint64_t>(scope.tolerance));
  return hasher.add(scope.device).add(scope.arch).add(scope.problem).digest();
}

KeyParts key_parts(const Source& source, const Recipe& baseline) {
  return {{source_part, source.hash}, {"compiler options", listed(baseline.options)}};
}

KeyParts key_parts(const ChoiceScope& scope) {
  std::vector<std::string> pins;
  pins.reserve(scope.pinned_axes.size());
  for (const auto& [axis, value] : scope.pinned_axes) {
    pins.push_back(cat('-', axis, '=', value));
  }
  std::vector<std::string> parameters;
  for (const UserParameter& parameter : scope.parameters) {
    std::string& text = parameters.emplace_back(parameter.name);
    for (const ParameterValue& value : parameter.values) {
      text += cat(text == parameter.name ? '=' : ',', value.text());
    }
  }
  KeyParts parts = key_parts(scope.source, scope.baseline);
  parts.insert(parts.end(), {{"pins", listed(pins)},
                             {"parameters", listed(parameters)},
                             {"precision", precision_text(scope.tolerance)},
                             {"GPU", scope.device},
                             {"architecture", scope.arch},
                             {"problem size", scope.problem}});
  return parts;
}

std::vector<std::string> differences(const KeyParts& wanted, const KeyParts& stored) {
  std::vector<std::string> found;
  for (const auto& [name, value] : wanted) {
    const auto theirs = std::ranges::find(stored, name, &KeyParts::value_type::first);
    if (theirs != stored.end() && theirs->second != value) {
      found.push_back(cat("the ", name, " (here ", value, ", there ", theirs->second, ')'));
    }
  }
  return found;
}

std::string part_of(const KeyParts& parts, std::string_view name) {
  const auto found = std::ranges::find(parts, name, &KeyParts::value_type::first);
  return found != parts.end() ? found->second : "";
}

std::string source_of(const KeyParts& parts) { return part_of(parts, source_part); }

}  // namespace hone
