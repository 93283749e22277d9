#pragma once

#include <cstddef>
#include <string>

#include "hone/report.hpp"

namespace hone::cli {

inline constexpr std::size_t default_rows = 12;

/// Where and how the choice was made, the fastest `rows` trials, the speed-up, any guard with the
/// general winner, the winner's pin, and what a tolerance would gain.
[[nodiscard]] std::string report_text(const Report& report, std::size_t rows);

/// "1.57x", or "-" where nothing was timed.
[[nodiscard]] std::string speedup_text(const Report& report);

/// "127.4 us", or "-".
[[nodiscard]] std::string time_text(const Trial& trial);

}  // namespace hone::cli
