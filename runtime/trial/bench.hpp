#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "trial/stopwatch.hpp"
#include "trial/verifier.hpp"

namespace hone {

/// Equal code may have other launch bounds, which the driver enforces for each module.
[[nodiscard]] inline std::string name_in_worker(const Build& build) {
  return build.code + '/' + std::to_string(build.traits.max_threads);
}

/// A candidate in the worker, with its build's name_in_worker().
struct Entrant {
  std::string code;
  Geometry geometry;
};

/// Runs trials in a Workspace. A kernel that faults throws DriverError, and ends its use.
class Bench {
 public:
  explicit Bench(Workspace workspace);

  void load(const Build& build);

  /// Comes first.
  [[nodiscard]] Reference prepare(const Entrant& baseline, const VerifyKernels& kernels,
                                  double tolerance, std::uint64_t spare_bytes);

  /// Finds out whether launches can follow one another with no restoring between, by running the
  /// baseline on its own output. No kernel has promised to survive that.
  void try_batching(const Entrant& baseline);

  /// With `enough_us`, as Measurer::check; without, as Measurer::time.
  [[nodiscard]] Measurement run(const Entrant& entrant, std::optional<double> enough_us);

  /// Puts the memory back as it was before the launch, and waits for that.
  void restore() const;

 private:
  struct Loaded {
    cuda::Module module;
    CUfunction function = nullptr;
    bool has_atomics = false;
    int carveout = -1;
  };

  [[nodiscard]] Measurement check(const Entrant& entrant, double enough_us);
  void select(const Entrant& entrant);
  void launch(const Entrant& entrant);
  double run_from_snapshot(const Entrant& entrant);
  double sample(const Entrant& entrant);

  Workspace workspace_;
  Stopwatch stopwatch_;
  std::vector<Bytes> arguments_;
  std::vector<void*> argument_pointers_;
  std::map<std::string, Loaded> loaded_;
  std::optional<Verifier> verifier_;
  bool is_repeatable_ = false;
  double baseline_us_ = 0;
};

}  // namespace hone
