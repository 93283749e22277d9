#pragma once

#include <memory>
#include <optional>

#include "dispatch/plan.hpp"
#include "dispatch/watcher.hpp"
#include "tuning/steps/tuner.hpp"

namespace hone {

/// A choice that is ready to be put in force.
struct LoadedChoice {
  std::unique_ptr<const Plan> plan;
  Report report;  ///< for the log
};

/// The steps towards a choice that need one launch's arguments. Each returns what it has found, and
/// the TuningMachine decides what follows.
class Attempt {
 public:
  struct Lookup {
    std::optional<LoadedChoice> found{};
    bool is_unusable = false;  ///< there is a choice, but this launch or this driver cannot take it
  };

  Attempt(const KernelRef& kernel, const SizeClass& sizes, Modules& modules, const Watcher& watcher,
          const Request& request);

  [[nodiscard]] Tuner& tuner() { return tuner_; }
  [[nodiscard]] const Tuner& tuner() const { return tuner_; }
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] Modules& modules() const { return modules_; }

  [[nodiscard]] LaunchInfo launch_info() const;
  [[nodiscard]] Call make_call(const Build& baseline) const;
  /// As Tuner::conditions.
  [[nodiscard]] std::string conditions() const;
  /// As check_globals_are_set, before the build is launched or tuned.
  void check_globals(const Build& build) const;
  [[noreturn]] void report_miss() const;

  /// To load code waits for every stream, unless is_loaded().
  [[nodiscard]] LoadedChoice load(Choice choice, bool has_trials = true) const;
  [[nodiscard]] LoadedChoice load(TuningResult tuned) const;
  /// With `takes_any`, also a choice that a tuning would replace.
  [[nodiscard]] Lookup load_cached(bool takes_any) const;
  [[nodiscard]] bool is_loaded(const CompiledVariant& variant) const;
  [[nodiscard]] bool is_loaded(const Choice& choice) const;

  /// The baseline, or where that cannot be compiled, whatever the cache holds.
  [[nodiscard]] Choice baseline_or_stored();
  /// Whether the build would do the same from a side context.
  [[nodiscard]] bool may_launch_aside(const Build& build) const;

  /// Starts what a tuning will need, so that this overlaps the baseline's compile.
  void start_ahead();
  [[nodiscard]] Space make_space();

  /// These throw Declined, or any other Error that a tuning meets.
  [[nodiscard]] TuningResult tune(const Space& space, const Goal& goal);
  [[nodiscard]] std::unique_ptr<BackgroundJob> start_tuning(Space space, Goal goal,
                                                            std::string conditions);
  [[nodiscard]] std::unique_ptr<BackgroundJob> start_specialising(Goal goal);

 private:
  /// `work` gets a Tuner of its own, the snapshot and the job's cancel token.
  template <class Work>
  [[nodiscard]] std::unique_ptr<BackgroundJob> start_job(const Build& baseline, Work work);

  KernelRef kernel_;
  Modules& modules_;
  const Watcher& watcher_;
  const Request& request_;
  cuda::RelaxedCapture relaxed_;
  Tuner tuner_;
};

}  // namespace hone
