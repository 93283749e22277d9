#pragma once

#include <future>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "backend/compiler.hpp"
#include "backend/worker.hpp"
#include "trial/snapshot.hpp"

namespace hone {

/// Starts the compile of the kernels that verify trials.
[[nodiscard]] std::future<VerifyKernels> start_verify_kernels(Compiler& compiler,
                                                              const std::string& arch,
                                                              const std::stop_token& cancel = {});

/// Runs one tuning's trials in a worker, and starts another when a candidate has cost it. The
/// worker ends with this, which gives all its GPU memory back.
class WorkerMeasurer final : public Measurer {
 public:
  struct Setup {
    std::string worker_path;
    cuda::Device device;
    Snapshot snapshot;
    std::future<VerifyKernels> verify_kernels;
    double precision = 0;
    Seconds budget{};
    std::stop_token cancel{};
    std::unique_ptr<Worker> started;  ///< one that has had no request yet, if there is one
  };

  explicit WorkerMeasurer(Setup setup) : setup_(std::move(setup)) {}

  Reference prepare(const Candidate& baseline) override;
  Measurement check(const Candidate& candidate, double enough_us) override;
  Measurement time(const Candidate& candidate) override;

 private:
  void open_snapshot();
  Reference start_worker();
  Measurement run(const Candidate& candidate, std::optional<double> enough_us);
  [[nodiscard]] Patience trial_patience() const;

  Setup setup_;
  std::optional<VerifyKernels> verify_kernels_;
  Candidate baseline_;
  double baseline_us_ = 0;
  /// These two give way if the baseline does not survive them.
  Perturbation perturbation_ = Perturbation::either_sign;
  bool may_batch_ = true;
  bool shows_fusion_ = false;
  std::string variable_;  ///< for the worker's environment
  std::unique_ptr<Worker> worker_;
  std::set<std::string> loaded_;
};

}  // namespace hone
