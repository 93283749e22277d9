#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hone/report.hpp"

namespace hone::cli::reporting {

/// With their quotes. One that is not closed runs to the end.
[[nodiscard]] std::vector<std::string_view> flag_words(std::string_view flags);

/// The words of `trial` that `baseline` does not have.
[[nodiscard]] std::vector<std::string> changed_words(const Trial& trial, const Trial& baseline);

/// One flag, through all trials.
struct AxisColumn {
  std::string name;                     ///< such as "-ftz"
  std::vector<std::string> values{""};  ///< the first stands for a trial without the flag
  std::vector<std::uint32_t> of_trial;  ///< into `values`
};

/// In the order of the flags. One with no "=" has the value "true".
[[nodiscard]] std::vector<AxisColumn> axis_columns(const std::vector<Trial>& trials);

}  // namespace hone::cli::reporting
