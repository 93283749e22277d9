#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/measurement.hpp"

// What programs have done with their kernels, added up over their runs.
namespace hone {

/// What timing a winner against the baseline inside the application has shown.
enum class Comparison : std::uint8_t { open, faster, not_faster };

/// Of one size class of one kernel on one model of GPU.
struct KernelUsage {
  std::string key;  ///< of its choice
  std::string kernel;
  std::string source;
  std::string device;
  std::string problem;  ///< the size class in words

  std::uint64_t last_run = 0;  ///< the last of the program's runs that launched it, from 1
  std::uint64_t launches = 0;
  double gpu_seconds = 0;     ///< estimated from the launches that were timed
  double tuning_seconds = 0;  ///< that tuning has taken from the application
  double saved_seconds = 0;   ///< by winners that were seen to be faster

  std::string flags;  ///< of the winner; empty if the baseline runs
  /// Why the baseline runs; empty if a winner does.
  std::string reason;
  /// The baseline's time over the winner's, inside the application. It stays while they are
  /// compared again.
  std::optional<double> speed_up;
  /// The winner's time over that of the best variant under a tolerance, in trials.
  std::optional<double> with_tolerance;

  /// The rest serves later runs.
  std::string winner;  ///< names the machine code that the comparison is about
  Comparison comparison = Comparison::open;
  std::vector<double> baseline_us;
  std::vector<double> winner_us;
  /// Unless 0, those times take in the launch before, and this is the baseline's without it.
  double alone_us = 0;
  std::uint64_t verdict_at = 0;  ///< of launches, when the last comparison ended
  double retry_at_seconds = 0;   ///< of gpu_seconds, after a tuning that came to nothing
  /// A bit for each route of the choice's Plan that winner_us has a time of.
  std::uint32_t compared_routes = 0;
  double claim_seconds = 0;  ///< at stake in a search that is yet to end
  /// Whether the winner fitted more than one launch of the last run.
  bool has_several_turns = false;
};

struct ProgramUsage {
  std::string path;  ///< of the executable
  std::uint64_t runs = 0;
  std::int64_t last_run = 0;  ///< seconds since 1970
  std::vector<KernelUsage> kernels;
  std::vector<double> recent_seconds;  ///< how long each of the last runs took
};

/// What trials have shown of one machine code at one launch shape.
struct RecordedTrial {
  std::string identity;
  Measurement check;
  std::vector<double> later_us;  ///< in the races
};

/// A search that a later one goes on with, in this run or another.
struct SearchRecord {
  Reference reference;  ///< with one time, or none before the first search
  std::vector<RecordedTrial> trials;
  bool has_met_other_problem = false;  ///< in the last run that started a worker
  bool was_unaffordable = false;       ///< for the last run that took a snapshot
};

}  // namespace hone
