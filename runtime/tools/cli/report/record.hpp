#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/service.hpp"

namespace hone::cli::reporting {

/// One tuning, or one architecture of an inspection.
struct Record {
  Report report;
  std::string origin;        ///< the input that it came from; empty for the user's cache
  std::string id;            ///< empty unless it came from a cache
  std::int64_t created = 0;  ///< likewise 0
  bool inspected = false;    ///< compiled only, so it has no device, problem, times or winner
  std::vector<std::string> notes;
};

/// Lists each variant that the report names among the trials, and drops figures that cannot be
/// drawn.
[[nodiscard]] Record record_of(CacheEntry entry, const std::string& origin);

enum class Role : std::uint8_t { other, baseline, general, winner };

/// The highest, where a trial has several.
[[nodiscard]] Role role_of(const Record& record, const Trial& trial);
/// Empty for `other`.
[[nodiscard]] const char* name_of(Role role);

/// Timed, and free to win.
[[nodiscard]] bool is_timed(const Trial& trial);
/// Timed, but kept from winning by the precision.
[[nodiscard]] bool needs_tolerance(const Trial& trial);
[[nodiscard]] bool is_built(const Trial& trial);
[[nodiscard]] bool is_rejected(const Trial& trial);
[[nodiscard]] bool has_winner(const Record& record);
[[nodiscard]] bool has_speedup(const Record& record);

/// Null if there is none.
[[nodiscard]] const Trial* find_trial(const Report& report, const std::string& flags);
/// The flags of the trial that was timed in a duplicate's place; empty for any other trial.
[[nodiscard]] std::string original_of(const Trial& trial);

}  // namespace hone::cli::reporting
