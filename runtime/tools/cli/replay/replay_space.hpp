#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/domain.hpp"

namespace hone::cli {

/// A space that has been measured in full.
struct RecordedSpace {
  struct Parameter {
    std::string name;
    std::vector<std::string> values;  ///< as a point indexes them
  };

  std::vector<Parameter> parameters;
  /// What the search may know, which is nothing of the times.
  Domain domain;
  std::map<Point, std::optional<double>> times_ms;
  double optimum_ms = 0;
};

/// From CSV or T4. The order of the rows makes no difference. Throws FormatError.
[[nodiscard]] RecordedSpace parse_space(std::string_view bytes);

}  // namespace hone::cli
