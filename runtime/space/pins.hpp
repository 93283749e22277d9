#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hone {

/// The value that asks for an axis to be searched.
inline constexpr std::string_view searched = "auto";

/// `-rest=baseline` keeps every axis that the flags do not name at the baseline's value.
inline constexpr std::string_view rest_flag = "rest";

/// What the user's flags say.
struct Pins {
  std::map<std::string, std::string, std::less<>> axes;
  std::vector<std::string> options;  ///< for the compiler, one word each
  std::vector<std::string> dropped;  ///< nvcc's options that mean nothing to a kernel

  /// Where both speak of one axis, macro or option, `stronger` wins.
  void add(const Pins& stronger);
  void add_option(const std::string& option);
};

struct FlagRule {
  std::string pattern;  ///< empty for every kernel
  Pins pins;

  /// A pattern may leave out the kernel's namespaces and template arguments.
  [[nodiscard]] bool matches(std::string_view kernel) const;
};

/// Reads `flags` or `pattern: flags; ...`. Throws SettingError that starts with `origin`.
[[nodiscard]] std::vector<FlagRule> parse_flags(std::string_view text, std::string_view origin);

/// The rules that match, the later ones winning.
[[nodiscard]] Pins pins_for(const std::vector<FlagRule>& rules, std::string_view kernel);

/// In quotes where parse_flags() needs them.
[[nodiscard]] std::string quote_flag(const std::string& flag);

}  // namespace hone
