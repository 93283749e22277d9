#pragma once

#include <string>
#include <utility>
#include <vector>

#include "hone/service.hpp"

namespace hone::cli {

/// All that `hone doctor` found.
struct Diagnosis {
  std::vector<Check> checks;  ///< the library's, and a "setting" for each bad variable
  std::vector<std::string> warnings;
  /// Each variable with the value in force, as the variable would spell it; empty if automatic.
  std::vector<std::pair<std::string, std::string>> settings;
};

}  // namespace hone::cli
