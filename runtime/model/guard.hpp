#pragma once

#include <vector>

#include "model/source.hpp"

namespace hone {

/// Two pointers whose memory must not overlap.
struct NoAlias {
  Position first = 0;
  Position second = 0;

  friend bool operator==(const NoAlias&, const NoAlias&) = default;
};

/// What a specialised variant assumes of a call. Each launch checks it.
struct Guard {
  std::vector<Fold> values;
  std::vector<NoAlias> no_alias;
  std::vector<Position> aligned;

  [[nodiscard]] bool empty() const { return values.empty() && no_alias.empty() && aligned.empty(); }
  friend bool operator==(const Guard&, const Guard&) = default;
};

}  // namespace hone
