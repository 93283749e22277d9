#pragma once

#include <string>
#include <string_view>
#include <vector>

// How nvcc splits text.
namespace hone::launcher {

using Words = std::vector<std::string>;

/// An options file, or NVCC_APPEND_FLAGS. Only double quotes group, and none is kept.
[[nodiscard]] Words split_words(std::string_view text);

/// The value of an option that takes a list. Double quotes hide commas, and are kept.
[[nodiscard]] Words split_list(std::string_view text);

}  // namespace hone::launcher
