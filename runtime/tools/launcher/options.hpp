#pragma once

#include <optional>
#include <string_view>

// nvcc's options, in CUDA 12 and 13.
namespace hone::launcher {

enum class Takes {
  nothing,
  value,
  path,
  list,       ///< items between commas
  paths,      ///< a list
  tool_words  ///< a list, whose items nvcc's shell splits again
};

enum class Role {
  setting,  ///< belongs in NvccCompile::options
  input,
  language,
  output,
  dependencies,
  phase,
  intermediates,
  architecture,
  options_file,
  unserved  ///< nvcc gets the command unchanged
};

struct Option {
  std::string_view name;  ///< the long one, without its dashes
  std::string_view short_name;
  Takes takes = Takes::nothing;
  Role role = Role::setting;
};

struct OptionWord {
  const Option* option = nullptr;
  std::optional<std::string_view> value;  ///< as in -DN, or -std=c++17
};

/// Nothing for an option that is not in the table.
[[nodiscard]] std::optional<OptionWord> find_option(std::string_view word);

}  // namespace hone::launcher
