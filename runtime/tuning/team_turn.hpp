#pragma once

#include <mutex>
#include <string>

#include "tuning/machine.hpp"

namespace hone {

/// Holds a machine still while several ranks choose for it together. Any job of its own is
/// cancelled.
class TeamTurn {
 public:
  TeamTurn(TuningMachine& machine, const Request& request);

  [[nodiscard]] Attempt& attempt() { return attempt_; }

  /// Null unless the machine's plan is final, and more than an untuned baseline.
  [[nodiscard]] const Choice* final_winner() const;
  /// Names the plan and this call's variant, if a Team has agreed on the plan.
  [[nodiscard]] std::string agreement() const;
  /// Of the plan in force, for this call.
  [[nodiscard]] Report report() const;
  [[nodiscard]] const std::string& conditions() const { return machine_.conditions_; }
  [[nodiscard]] bool ignores_cache() const { return machine_.ignores_cache_; }
  [[nodiscard]] bool has_led_a_tuning() const { return machine_.has_led_a_tuning_; }
  void note_leading() { machine_.has_led_a_tuning_ = true; }

  void settle(Choice choice, std::string agreement);

 private:
  TuningMachine& machine_;
  std::lock_guard<std::mutex> lock_;
  Attempt attempt_;
};

}  // namespace hone
