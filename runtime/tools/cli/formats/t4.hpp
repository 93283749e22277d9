#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/parameters.hpp"
#include "hone/report.hpp"

// T4, the format for a tuning's results that Kernel Tuner and KTT share.
namespace hone::cli {

/// Columns, with a row for each result that keeps the constraints.
struct T4Results {
  std::map<std::string, std::vector<std::string>> parameters;
  std::vector<std::optional<double>> times_ms;  ///< empty for a failure
};

/// Throws FormatError.
[[nodiscard]] T4Results read_t4(std::string_view bytes);

/// A result for each trial that was run or rejected. `parameters` are the kernel's.
[[nodiscard]] std::string to_t4(const Report& report, const std::vector<UserParameter>& parameters);

/// Whether a file starts as to_t4's text does. Another tuner's results do not.
[[nodiscard]] bool is_own_t4(std::string_view start);

}  // namespace hone::cli
