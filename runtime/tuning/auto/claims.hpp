#pragma once

#include <map>
#include <string>

#include "model/usage.hpp"
#include "support/deadline.hpp"

namespace hone {

/// The size classes that would like to be tuned, by their keys.
class Claims {
 public:
  /// Those of the last run count from the start, or whichever kernel is launched first would take
  /// all that a short run can afford.
  explicit Claims(const std::map<std::string, KernelUsage>& stored);

  /// True if none that has lately been made has more at stake.
  [[nodiscard]] bool make(const std::string& key, double seconds_at_stake);
  void withdraw(const std::string& key) { claims_.erase(key); }

 private:
  struct Claim {
    double seconds_at_stake = 0;
    Deadline end;
  };

  std::map<std::string, Claim> claims_;
};

}  // namespace hone
