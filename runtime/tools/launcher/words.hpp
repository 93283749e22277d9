#pragma once

#include <string>
#include <string_view>
#include <vector>

// How nvcc splits text.
namespace hone::launcher {

using Words = std::vector<std::string>;

/// An options file. Only double quotes group. nvcc takes off one level of backslashes, and then
/// every quote that no longer has one.
[[nodiscard]] Words split_words(std::string_view text);

/// The value of an option that takes a list. Double quotes hide commas, and are kept.
[[nodiscard]] Words split_list(std::string_view text);

}  // namespace hone::launcher
