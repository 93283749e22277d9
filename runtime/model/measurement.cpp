#include "model/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace hone {

std::string identity(const Candidate& candidate) {
  const Geometry& geometry = candidate.geometry;
  return cat(candidate.build->code, ' ', to_string(geometry.grid), ' ', to_string(geometry.block),
             ' ', geometry.shared_bytes, ' ', geometry.carveout);
}

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values.at(below), values.at(std::min(below + 1, values.size() - 1)),
                   place - std::floor(place));
}

}  // namespace hone
