#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "tools/cli/output/precision.hpp"

namespace hone::cli {

/// What a tolerance would gain, and which to ask for; null if nothing.
[[nodiscard]] inline nlohmann::ordered_json offer_json(const Report& report) {
  using Value = nlohmann::ordered_json;
  const std::optional<double> speedup = speedup_with_tolerance(report);
  if (!speedup) {
    return nullptr;
  }
  const auto or_null = [](std::optional<double> value) { return value ? Value(*value) : Value(); };
  const Trial& offer = *report.with_tolerance;
  return {{"flags", offer.flags},
          {"time_us", *offer.time_us},
          {"speedup", *speedup},
          {"error", or_null(offer.error)},
          {"tolerance", or_null(tolerance_to_ask_for(report))}};
}

}  // namespace hone::cli
