#pragma once

#include <string>
#include <string_view>
#include <vector>

// The quoting of flags, which is a shell's.
namespace hone {

/// Splits at unquoted separators, and keeps the quotes. Throws SettingError if one is not closed.
[[nodiscard]] std::vector<std::string_view> split_unquoted(std::string_view text,
                                                           std::string_view separators);

[[nodiscard]] std::string unquote(std::string_view word);

}  // namespace hone
