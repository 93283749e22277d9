#include "tools/cli/output/precision.hpp"

#include <algorithm>

#include "hone/settings.hpp"
#include "support/text.hpp"

namespace hone::cli {

std::string precision_name(double precision) {
  // The short form rounds, and what is shown must find the same choice when it is typed.
  const std::string text = scientific(precision);
  return precision > ieee && hone::parse_real(text) == precision ? text : precision_text(precision);
}

std::optional<double> speedup_with_tolerance(const Report& report) {
  const std::optional<Trial>& offer = report.with_tolerance;
  if (!offer || !offer->time_us || !report.baseline.time_us) {
    return std::nullopt;
  }
  return *report.baseline.time_us / *offer->time_us;
}

std::optional<double> tolerance_to_ask_for(const Report& report) {
  for (const double tolerance : {1e-5, 1e-4, 1e-3, 1e-2, 1e-1}) {
    if (report.with_tolerance && report.with_tolerance->error.value_or(0) <= tolerance) {
      return tolerance;
    }
  }
  return std::nullopt;
}

bool holds_variants_back(const Report& report) {
  return std::ranges::count(report.trials, Status::needs_tolerance, &Trial::status) > 0;
}

}  // namespace hone::cli
