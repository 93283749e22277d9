#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "trial/checker.hpp"
#include "trial/stopwatch.hpp"
#include "trial/textures.hpp"

namespace hone {

/// Equal code may have other launch bounds, which the driver enforces for each module.
[[nodiscard]] inline std::string name_in_worker(const Build& build) {
  return build.code + '/' + std::to_string(build.traits.max_threads);
}

/// A candidate in the worker, with its build's name_in_worker().
struct Entrant {
  std::string code;
  Geometry geometry;
  OutputCheck check;
};

[[nodiscard]] inline Entrant entrant_of(const Candidate& candidate) {
  return {name_in_worker(*candidate.build), candidate.geometry, candidate.check};
}

/// Runs trials in a Workspace. A kernel that faults throws DriverError, and ends its use.
class Bench {
 public:
  explicit Bench(Workspace workspace);
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  /// The baseline comes first.
  void load(const Build& build);

  /// Comes first.
  [[nodiscard]] Reference prepare(const Entrant& baseline, const VerifyKernels& kernels,
                                  double precision, std::uint64_t spare_bytes);
  /// As Checker::perturb. What it gives takes the place of prepare()'s.
  [[nodiscard]] Reference perturb(const Entrant& baseline, Perturbation perturbation);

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
    Traits traits;
    int carveout = -1;
    bool has_passed = false;
    std::optional<double> skew_us{};
    /// Of an Original: the program's variables, each with the address of the module's own copy.
    std::vector<std::pair<Mirror, CUdeviceptr>> copies{};
  };

  enum class Copy : std::uint8_t { all_in, written_in, written_out };

  void load_original(const Original& original, const Build& baseline);
  /// Between the workspace and what kernels reach in its place: arrays, and an Original's
  /// variables.
  void copy_held_apart(const Entrant& entrant, Copy which);

  [[nodiscard]] Reference reference() const;
  [[nodiscard]] Measurement check(const Entrant& entrant, double enough_us);
  [[nodiscard]] bool has_folded_value(const Entrant& entrant, const Constant& constant) const;
  /// Of the code that runs when a folded constant has another value.
  [[nodiscard]] Measurement check_unfolded(const Entrant& entrant);
  void select(const Entrant& entrant);
  void launch(const Entrant& entrant, const Values& values);
  double run_once(const Entrant& entrant, const Values& values);
  double sample(const Entrant& entrant);
  double sample_batch(const Entrant& entrant);
  /// By how much its slower direction exceeds the mean of both.
  double skew_us(const Entrant& entrant);
  double sample_with_undoing(const Entrant& entrant, std::size_t laps);

  Workspace workspace_;
  TrialTextures textures_;
  Stopwatch stopwatch_;
  std::map<std::string, Loaded> loaded_;
  std::optional<Checker> checker_;
  bool has_short_variant_ = false;  ///< so short that the caches count
  bool is_repeatable_ = false;
  std::optional<double> lead_in_us_;
  double baseline_us_ = 0;
  double last_us_ = 0;  ///< of the baseline, in a run for the Checker
};

}  // namespace hone
