#include "tools/cli/output/json_value.hpp"

#include "tools/cli/output/precision.hpp"

namespace hone::cli {

std::string json_line(const Json& fields) {
  Json object{{"schema", 1}};
  object.update(fields);
  // Paths and compiler messages need not be UTF-8.
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json offer_json(const Report& report) {
  const std::optional<double> speedup = speedup_with_tolerance(report);
  if (!speedup) {
    return nullptr;
  }
  const Trial& offer = *report.with_tolerance;
  return {{"flags", offer.flags},
          {"time_us", *offer.time_us},
          {"speedup", *speedup},
          {"error", or_null(offer.error)},
          {"tolerance", or_null(tolerance_to_ask_for(report))}};
}

}  // namespace hone::cli
