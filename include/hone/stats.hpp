#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Where the GPU time of programs goes, and what hone has spent and saved, over all their runs.
namespace hone {

/// The figures that add up, from size classes to kernels and on to programs.
struct Totals {
  std::uint64_t launches = 0;
  double gpu_seconds = 0;     ///< estimated from the launches that were timed
  double tuning_seconds = 0;  ///< that tuning has taken from the application
  double saved_seconds = 0;   ///< by winners that were seen to be faster

  Totals& operator+=(const Totals& other) noexcept {
    launches += other.launches;
    gpu_seconds += other.gpu_seconds;
    tuning_seconds += other.tuning_seconds;
    saved_seconds += other.saved_seconds;
    return *this;
  }
};

struct SizeClassStats {
  std::string id;       ///< of its choice, which the cache need not have
  std::string problem;  ///< such as "2^25 threads"
  Totals totals;
  std::string flags;   ///< of the winner; empty if the baseline runs
  std::string reason;  ///< why the baseline runs; empty if a winner does
  /// The baseline's time over the winner's, once the application has run and timed both.
  std::optional<double> speedup;
  /// What a tolerance would add to that, as timed in trials.
  std::optional<double> with_tolerance;
};

/// Of one kernel on one model of GPU.
struct KernelStats {
  std::string kernel;
  std::string source;
  std::string device;
  Totals totals;
  /// These two are over all its size classes, where one without the figure counts as unchanged.
  /// Nothing if none has it.
  std::optional<double> speedup;
  std::optional<double> with_tolerance;
  std::vector<SizeClassStats> size_classes;  ///< by GPU time, the most first
};

struct ProgramStats {
  std::string path;  ///< of the executable
  std::uint64_t runs = 0;
  std::int64_t last_run = 0;  ///< seconds since 1970
  Totals totals;
  std::vector<KernelStats> kernels;  ///< by GPU time, the most first

  /// Of its GPU time, 0 to 1.
  [[nodiscard]] double share(const Totals& part) const noexcept {
    return totals.gpu_seconds > 0 ? part.gpu_seconds / totals.gpu_seconds : 0.0;
  }
};

}  // namespace hone
