#pragma once

#include <cstdint>

#include "cuda/driver.hpp"

namespace hone {

/// Which call a machine is serving. tune() waits for whatever a choice takes; a launch may not.
enum class Trigger : std::uint8_t { launch, tune };

/// What keeps a call from starting a tuning.
enum class Hold : std::uint8_t {
  none,
  capture,    ///< its stream is being captured into a graph
  delay,      ///< HONE_DELAY has not passed
  queue,      ///< another tuning is under way in the background
  backoff,    ///< the last try was declined, and the next is not yet due
  automatic,  ///< an AutoMachine decides when
};

/// Says which launches of one size class try to tune, and which wait for a busy stream.
class Schedule {
 public:
  struct Launch {
    CUstream stream = nullptr;
    std::uint64_t delay = 0;
    bool must_queue = false;
    bool has_plan = false;
  };

  /// Counts a call that finds no settled plan.
  [[nodiscard]] Hold note_call(Trigger trigger, const Launch& launch);
  void restart() { unsettled_launches_ = 0; }

  /// Whether the stream's work is done, or soon will be. It may be waiting for the host, so of the
  /// launches that find it busy, only 1, 2, 4, 8 and so on wait for it, and not for long.
  [[nodiscard]] bool drains(CUstream stream);
  /// Those in a row whose stream did not drain.
  [[nodiscard]] std::uint64_t busy_launches() const { return busy_launches_; }
  void forget_busy_launches() { busy_launches_ = 0; }

  /// After a try that needed an idle stream, the next is due as soon as a launch finds one.
  void await_idle_stream(bool awaits) { awaits_idle_stream_ = awaits; }
  [[nodiscard]] bool is_kept_waiting_by(CUstream stream) const;

 private:
  std::uint64_t unsettled_launches_ = 0;
  std::uint64_t busy_launches_ = 0;
  bool awaits_idle_stream_ = false;
};

}  // namespace hone
