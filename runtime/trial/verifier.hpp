#pragma once

#include <string>
#include <vector>

#include "model/measurement.hpp"
#include "trial/scanner.hpp"
#include "trial/workspace.hpp"

namespace hone {

/// Holds what the baseline left in memory, and compares the workspace with it.
class Verifier {
 public:
  Verifier(const Workspace& workspace, const VerifyKernels& kernels, double tolerance);

  /// Takes the workspace as it is now for the reference. Gives the reason if that can prove
  /// nothing. Throws Declined if it needs more than `spare_bytes`.
  [[nodiscard]] std::string record(std::uint64_t spare_bytes);

  /// After another run of the baseline: allows for however much it differs from itself.
  void widen();
  /// Where that was too much to allow for; empty if nowhere.
  [[nodiscard]] std::string instability() const;

  /// Has no times.
  [[nodiscard]] Measurement compare();
  /// Whether every bit is the reference's.
  [[nodiscard]] bool is_unchanged();

  /// Queues copies that undo what the baseline writes, and no more.
  void undo() const;
  [[nodiscard]] std::size_t undo_steps() const { return outputs_.size(); }

 private:
  /// One lane of one area.
  struct Quantity {
    const Area* area = nullptr;
    Lane lane{};
    double rms = 0;
    double allowed = 0;  ///< below zero where only equal bits will do
    bool is_unstable = false;
  };

  /// The part of an area that the baseline changed.
  struct Output {
    const Area* area = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    cuda::DeviceMemory reference;
  };

  [[nodiscard]] Scanner::Job whole(const Quantity& quantity, double factor) const;
  void measure_scale(Quantity& quantity, const Changes& changes);
  void keep_outputs(const std::vector<Changes>& changes, std::uint64_t spare_bytes);
  void plan_comparison();

  const Workspace& workspace_;
  Scanner scanner_;
  double tolerance_;
  std::vector<Quantity> quantities_;
  std::vector<Output> outputs_;
  std::vector<Scanner::Job> jobs_;
  std::vector<Quantity*> job_quantities_;
};

}  // namespace hone
