#include "tuning/auto/claims.hpp"

#include <algorithm>

namespace hone {
namespace {

// A claim lasts this long, since its kernel may never be launched again.
constexpr Seconds claim_life{0.5};

}  // namespace

Claims::Claims(const std::map<std::string, KernelUsage>& stored) {
  for (const auto& [key, usage] : stored) {
    if (usage.claim_seconds != 0) {
      claims_[key] = {usage.claim_seconds, deadline_in(claim_life)};
    }
  }
}

bool Claims::make(const std::string& key, double seconds_at_stake) {
  claims_[key] = {seconds_at_stake, deadline_in(claim_life)};
  std::erase_if(claims_, [](const auto& one) { return time_left(one.second.end) < Seconds(0); });
  return std::ranges::none_of(
      claims_, [&](const auto& one) { return one.second.seconds_at_stake > seconds_at_stake; });
}

}  // namespace hone
