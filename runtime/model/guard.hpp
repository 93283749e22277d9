#pragma once

#include <vector>

#include "model/source.hpp"

namespace hone {

/// Two pointers whose memory must not overlap.
struct Apart {
  Position first = 0;
  Position second = 0;

  friend bool operator==(const Apart&, const Apart&) = default;
};

/// What a specialised variant assumes of a call. Each launch checks it.
struct Guard {
  std::vector<Fold> values;
  std::vector<Apart> apart;
  std::vector<Position> aligned;

  [[nodiscard]] bool empty() const { return values.empty() && apart.empty() && aligned.empty(); }
  friend bool operator==(const Guard&, const Guard&) = default;
};

}  // namespace hone
