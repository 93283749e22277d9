#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hone/stats.hpp"

namespace hone::cli {

/// As reporting::readable, with tabs and newlines as their pictures too.
[[nodiscard]] std::string one_line(std::string_view text);

/// On one line. A long name loses its scopes, and if that is not enough, its middle.
[[nodiscard]] std::string short_name(std::string_view kernel);

/// The short name of each. Two that are equal on one GPU get their files' names, or else numbers.
[[nodiscard]] std::vector<std::string> distinct_names(const std::vector<KernelStats>& kernels);

}  // namespace hone::cli
