#include "model/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "model/codec.hpp"
#include "support/text.hpp"

namespace hone {

std::string identity(const Candidate& candidate) {
  return cat(candidate.build->code, ' ', encode(candidate.geometry));
}

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values.at(below), values.at(std::min(below + 1, values.size() - 1)),
                   place - std::floor(place));
}

}  // namespace hone
