#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dispatch/argument_history.hpp"

namespace hone {

/// Watches the launches that no specialisation fits, and says when another is worth making.
class Watcher {
 public:
  /// Whether the numbers that do not keep changing have now been steady for long enough, and for
  /// at least `fewest` launches.
  [[nodiscard]] bool note_miss(const Signature& signature, const Request& request, double fewest);
  /// Each attempt makes the next wait longer.
  void note_attempt();

  [[nodiscard]] bool has_given_up() const { return attempts_ >= max_attempts; }
  [[nodiscard]] std::vector<Word> changing() const {
    return history_ ? history_->changing() : std::vector<Word>();
  }

 private:
  static constexpr int max_attempts = 3;

  std::optional<ArgumentHistory> history_;
  std::uint64_t steady_misses_ = 0;
  int attempts_ = 0;
};

}  // namespace hone
