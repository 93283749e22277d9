#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/launcher/options.hpp"
#include "tools/launcher/words.hpp"

namespace hone::launcher {

/// An option with its value, or an input file.
struct Argument {
  std::string_view name;  ///< the option's long name; empty for a file
  Role role = Role::input;
  Takes takes = Takes::nothing;
  std::string value;
  /// What gives it to nvcc again. Empty where nvcc reads it for itself, from a variable or a file.
  Words words;
};

using Arguments = std::vector<Argument>;

/// All that nvcc would see, in order, with the contents of options files. Nothing if hone does not
/// understand or serve a part of it. `before` and `after` are NVCC_PREPEND_FLAGS and
/// NVCC_APPEND_FLAGS.
[[nodiscard]] std::optional<Arguments> read_arguments(const Words& words, std::string_view before,
                                                      std::string_view after);

/// The one that counts, or null.
[[nodiscard]] const Argument* last(const Arguments& arguments, std::string_view name);

/// The items of a list, or else the one value.
[[nodiscard]] Words items(const Argument& argument);

}  // namespace hone::launcher
