#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/stats.hpp"

// What the command's text and the page both show of a program. Each text is one readable line.
namespace hone::cli {

struct OverviewRow {
  enum class Kind : std::uint8_t { kernel, size_class, rest };

  Kind kind = Kind::kernel;
  std::string label;
  std::string whole_name;  ///< of a kernel
  std::string device;      ///< of a kernel, if the program has run on several
  Totals totals;
  std::optional<double> speedup;
  std::optional<double> with_tolerance;
  std::vector<std::size_t> notes;  ///< places in Overview::notes
};

struct Overview {
  std::string runs;  ///< "3 runs on NVIDIA H100, the last at 2026-01-31 12:00 UTC"
  std::vector<OverviewRow> rows;
  std::vector<std::string> notes;  ///< why a row has no speed-up, or not throughout; each once
  bool has_devices = false;        ///< several of them
  bool has_offers = false;
  int decimals = 0;  ///< of all seconds, so that they line up

  /// What is not 0 is never shown as 0.
  [[nodiscard]] std::string seconds_text(double seconds) const;
};

/// A row for each kernel that matters, and one for the rest. With `all`, a row for each kernel and
/// each of its size classes.
[[nodiscard]] Overview overview_of(const ProgramStats& program, bool all);

/// "12.5%"
[[nodiscard]] std::string share_text(double share);
/// "[1,3]"; empty if the row has no note.
[[nodiscard]] std::string marks_text(const OverviewRow& row);

}  // namespace hone::cli
