#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "hone/report.hpp"
#include "hone/stats.hpp"

// For this folder alone. It is compiled as one unit, and each further unit that writes JSON would
// compile the library's templates again.
namespace hone::cli {

using Json = nlohmann::ordered_json;

/// What --json prints: `schema` and then `fields`, on one line.
[[nodiscard]] std::string json_line(const Json& fields);

/// What a tolerance would gain, and which to ask for; null if nothing.
[[nodiscard]] Json offer_json(const Report& report);

[[nodiscard]] Json programs_json(const std::vector<ProgramStats>& programs);

template <class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T, class Convert>
[[nodiscard]] Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

}  // namespace hone::cli
