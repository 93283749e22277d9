#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "hone/report.hpp"

// For this folder alone. It is compiled as one unit, and each further unit that writes JSON would
// compile the library's templates again.
namespace hone::cli {

using Json = nlohmann::ordered_json;

/// What --json prints: `schema` and then `fields`, on one line.
[[nodiscard]] std::string json_line(const Json& fields);

/// What a tolerance would gain, and which to ask for; null if nothing.
[[nodiscard]] Json offer_json(const Report& report);

template <class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace hone::cli
