#pragma once

#include <cstdint>
#include <vector>

#include "dispatch/guards.hpp"

namespace hone {

/// Which small arguments have been seen to change, and so are not worth folding.
class ArgumentHistory {
 public:
  explicit ArgumentHistory(const std::vector<std::uint64_t>& sizes) {
    for (const std::uint64_t size : sizes) {
      seen_.push_back({size <= sizeof(std::uint64_t) ? size : 0});
    }
  }

  void note(const Passed& passed) {
    for (Position i = 0; i < seen_.size(); ++i) {
      const std::uint64_t bits = passed.bits(i, seen_[i].size);
      seen_[i].changes += std::exchange(seen_[i].bits, bits) != bits && has_any_ ? 1 : 0;
    }
    has_any_ = true;
  }

  /// One change may be to a value that stays.
  [[nodiscard]] std::vector<Position> changing() const {
    std::vector<Position> positions;
    for (Position i = 0; i < seen_.size(); ++i) {
      if (seen_[i].changes > 1) {
        positions.push_back(i);
      }
    }
    return positions;
  }

 private:
  struct Seen {
    std::uint64_t size = 0;
    std::uint64_t bits = 0;
    std::uint64_t changes = 0;
  };

  std::vector<Seen> seen_;
  bool has_any_ = false;
};

}  // namespace hone
