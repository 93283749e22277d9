#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "model/measurement.hpp"
#include "model/source.hpp"

// All that the search needs of the world. The workers stand behind these, or recorded timings.
namespace hone {

struct Built {
  std::size_t ticket = 0;
  SharedBuild build;  ///< null if it failed
  std::string failure;
  bool is_unavailable = false;  ///< no compiler could be started for it
};

/// Compiles in the background, in the order asked.
class Builder {
 public:
  virtual ~Builder() = default;

  /// How many compiles can run at once.
  [[nodiscard]] virtual std::size_t capacity() const = 0;
  virtual void submit(std::size_t ticket, const Recipe& recipe) = 0;
  /// Nothing if none ends within that time.
  virtual std::optional<Built> next(double wait_seconds) = 0;
};

/// Runs candidates on a snapshot. Any method may throw Declined.
class Measurer {
 public:
  virtual ~Measurer() = default;

  /// Comes first, and once.
  virtual Reference prepare(const Candidate& baseline) = 0;
  /// Verifies, and if that passes gives a few times: just one for a candidate slower than
  /// `enough_us`, which is not verified as thoroughly either.
  virtual Measurement check(const Candidate& candidate, double enough_us) = 0;
  /// One more time, for a candidate that has passed.
  virtual Measurement time(const Candidate& candidate) = 0;

  /// Verifies a winner in whatever ways check() may have left out. Its times do not count.
  virtual Measurement confirm(const Candidate& candidate) {
    return candidate.check.is_final ? check(candidate, 0) : Measurement();
  }
  /// How many checks can run at once.
  [[nodiscard]] virtual std::size_t lanes() const { return 1; }
  /// Says that a check is likely to come, so that a lane with nothing to do may start it.
  virtual void prefetch(const Candidate& /*candidate*/, double /*enough_us*/) {}
};

class Clock {
 public:
  virtual ~Clock() = default;

  /// Since the tuning began.
  [[nodiscard]] virtual double seconds() const = 0;
};

}  // namespace hone
