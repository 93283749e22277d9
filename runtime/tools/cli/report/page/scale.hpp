#pragma once

#include <string>
#include <vector>

namespace hone::cli::reporting {

/// One direction of a chart.
struct Scale {
  struct Tick {
    double value = 0;
    std::string label;
  };

  double low = 0;
  double high = 1;
  bool is_log = false;
  bool has_zero = false;  ///< a logarithmic scale then starts with a place for 0
  std::vector<Tick> ticks;

  /// From 0 to 1.
  [[nodiscard]] double place(double value) const;
};

/// Covers `low` to `high`, with two to seven round ticks that are at least `least_step` apart.
[[nodiscard]] Scale linear_scale(double low, double high, double least_step = 0,
                                 const std::string& unit = "");

/// For positive values; logarithmic if they span more than a factor of four.
[[nodiscard]] Scale ratio_scale(double low, double high, const std::string& unit = "");

/// Zero, and then the powers of ten around `low` to `high`, which are positive.
[[nodiscard]] Scale error_scale(double low, double high);

}  // namespace hone::cli::reporting
