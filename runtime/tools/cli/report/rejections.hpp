#pragma once

#include <string>
#include <vector>

#include "hone/report.hpp"

namespace hone::cli::reporting {

/// Trials with one status, whose notes differ only in their numbers.
struct Rejection {
  Status status = Status::wrong;
  std::string headline;  ///< the line of the first trial's note that says most
  std::vector<const Trial*> trials;
  std::vector<std::string> shared;  ///< flags that all of them have, and the baseline has not
};

/// The largest group first.
[[nodiscard]] std::vector<Rejection> rejections(const Report& report);

}  // namespace hone::cli::reporting
