#pragma once

#include <map>
#include <string>

#include "model/choice.hpp"
#include "model/source.hpp"

// Stored choices are found by the keys of signatures and choices, so those must never change. To
// change the keys of builds costs only compiles.
namespace hone {

[[nodiscard]] std::string signature_key(const Source& source, const Recipe& recipe);

[[nodiscard]] std::string build_key(const Source& source, const Recipe& recipe,
                                    const std::string& arch, const Toolchain& toolchain);

/// All that a choice holds for. It names no path and no compiler, so a hit needs neither.
struct ChoiceScope {
  const Source& source;
  const Recipe& baseline;
  const std::map<std::string, std::string, std::less<>>& pinned_axes;
  double tolerance;
  std::string device;
  std::string arch;
  std::string problem;
  std::vector<UserParameter> parameters;
};

[[nodiscard]] std::string choice_key(const ChoiceScope& scope);

/// What of the key is known before a launch: the source and the compiler's options.
[[nodiscard]] KeyParts key_parts(const Source& source, const Recipe& baseline);
[[nodiscard]] KeyParts key_parts(const ChoiceScope& scope);
/// Such as "the GPU (here A, there B)", for each part that both have.
[[nodiscard]] std::vector<std::string> differences(const KeyParts& wanted, const KeyParts& stored);
/// The hash among them; empty if there is none.
[[nodiscard]] std::string source_of(const KeyParts& parts);

/// Empty if there is no part of that name.
[[nodiscard]] std::string part_of(const KeyParts& parts, std::string_view name);

}  // namespace hone
