#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "trial/verifier.hpp"

namespace hone {

/// Checks kernels against the baseline: on the launch's own data and, where that could hide a
/// difference, on perturbed data too.
class Checker {
 public:
  /// Runs a kernel once on the workspace, with these values.
  using Runner = std::function<void(const Values&)>;

  /// Runs the baseline on the launch's own data. Throws Declined if its outputs need more than
  /// `spare_bytes`.
  Checker(const Workspace& workspace, const VerifyKernels& kernels, double precision,
          std::uint64_t spare_bytes, const Traits& traits, Runner baseline);

  /// Runs the baseline on perturbed data, which no kernel has promised to survive.
  void perturb(Perturbation perturbation);

  /// What the data so far can show. It has no times.
  [[nodiscard]] Reference reference() const;

  /// On the launch's own data, and on what that is timed on. Leaves the memory fit for timings.
  [[nodiscard]] Measurement check(const Runner& kernel, const OutputCheck& check);
  /// The same on the rest, which shows other roundings. It is needed once for each machine code.
  [[nodiscard]] Measurement check_rounding(const Runner& kernel, const OutputCheck& check);

  /// A launch that does next to nothing may skip the very work that takes the time.
  [[nodiscard]] bool is_timed_perturbed() const {
    return arrays_ && own_->verifier.evidence() < Evidence::values;
  }
  /// Of the data that timings run on, which take the launch's own values.
  [[nodiscard]] Verifier& timed() {
    return is_timed_perturbed() ? arrays_->verifier : own_->verifier;
  }

  void launch_empty_kernel() const { scanner_.perturb({Lane{}}); }

 private:
  struct Data {
    Verifier verifier;
    Values values;
  };

  [[nodiscard]] std::unique_ptr<Data> record(Perturbation perturbation, Values values);
  [[nodiscard]] Measurement check_on(std::vector<Data*> sets, const Runner& kernel,
                                     const OutputCheck& check);
  /// With the perturbed values that a variant can be given; null if those are the launch's own.
  [[nodiscard]] Data* all_perturbed(const std::vector<Position>& folded);

  const Workspace& workspace_;
  Scanner scanner_;
  double precision_;
  std::uint64_t spare_bytes_;
  bool has_atomics_;
  bool may_fuse_;
  Runner baseline_;
  Perturbation perturbation_ = Perturbation::unperturbed;
  std::unique_ptr<Data> own_;
  std::unique_ptr<Data> arrays_;  ///< perturbed, under the launch's own values
  std::unique_ptr<Data> all_;     ///< and under the last perturbed values that were needed
};

}  // namespace hone
