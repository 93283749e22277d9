#pragma once

#include <optional>
#include <string>

#include "hone/report.hpp"

// What the command's text and the page both say of precision.
namespace hone::cli {

/// "exact", "ieee" or "1e-5".
[[nodiscard]] std::string precision_name(double precision);

/// Over the baseline, of the variant that a tolerance would allow; nothing if there is none.
[[nodiscard]] std::optional<double> speedup_with_tolerance(const Report& report);

/// The least power of ten, from 1e-5 up, that allows that variant's error; nothing if none below 1
/// does.
[[nodiscard]] std::optional<double> tolerance_to_ask_for(const Report& report);

/// Whether the precision kept some timed variant from winning.
[[nodiscard]] bool holds_variants_back(const Report& report);

}  // namespace hone::cli
