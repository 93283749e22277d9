#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/report/record.hpp"

// Plain text for the page. A figure that is missing is a dash.
namespace hone::cli::reporting {

inline constexpr const char* missing = "–";

/// "127.4 µs" or "2.310 ms".
[[nodiscard]] std::string duration_text(std::optional<double> time_us);
/// "1.57×"
[[nodiscard]] std::string factor_text(double factor);
/// Over the baseline.
[[nodiscard]] std::string gain_text(const Record& record, const Trial& trial);
[[nodiscard]] std::string error_text(const Trial& trial);
[[nodiscard]] std::string precision_of(const Record& record);
/// "NVIDIA H100 (sm_90)", or "sm_90" for an inspection.
[[nodiscard]] std::string gpu_text(const Record& record);
/// In UTC; empty for 0.
[[nodiscard]] std::string date_text(std::int64_t seconds);
[[nodiscard]] const char* status_text(Status status);
/// At most about `bytes` of it.
[[nodiscard]] std::string shortened(const std::string& text, std::size_t bytes);

/// "HONE_FLAGS='...'", for a shell.
[[nodiscard]] std::string pin_line(const Report& report);

/// What a tolerance would gain, at what error, and how to ask for it; empty if nothing.
[[nodiscard]] std::string offer_sentence(const Record& record);

/// Sentences on what won, by how much, and what was tried.
[[nodiscard]] std::vector<std::string> summary(const Record& record);

}  // namespace hone::cli::reporting
