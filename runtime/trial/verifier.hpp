#pragma once

#include <string>
#include <vector>

#include "model/measurement.hpp"
#include "trial/scanner.hpp"
#include "trial/workspace.hpp"

namespace hone {

/// What a comparison with the baseline's output can show, from least to most.
enum class Evidence : std::uint8_t {
  none,    ///< the baseline changed nothing
  places,  ///< it wrote one value everywhere
  values,  ///< but too few rounded numbers for another rounding to be sure to show
  rounding,
};

/// Holds what the baseline made of one state of memory, and compares the workspace with that.
class Verifier {
 public:
  /// `precision` decides how far a sum in no fixed order may differ.
  Verifier(const Workspace& workspace, Scanner& scanner, double precision,
           Perturbation perturbation);
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  /// Queues what puts all memory into that state.
  void reset() const;

  /// Takes the workspace as it is now for the reference. Throws Declined if that needs more than
  /// `spare_bytes`.
  void record(std::uint64_t spare_bytes);
  [[nodiscard]] Evidence evidence() const { return evidence_; }
  [[nodiscard]] std::uint64_t reference_bytes() const { return reference_bytes_; }
  /// An array may be an output and yet unchanged, if it held the results already.
  void learn_outputs_from(const Verifier& other);

  /// After another run of the baseline: allows for however much it differs from itself.
  void widen();
  /// Perturbed data may have many threads report an error in one integer, and the last one stays.
  /// That is no instability, if the launch's own data leaves it alone and there are other outputs.
  void excuse_flags_unset_in(const Verifier& own);
  /// Where that was too much to allow for; empty if nowhere.
  [[nodiscard]] std::string instability() const;

  /// Has no times.
  [[nodiscard]] Measurement compare(const OutputCheck& check);
  /// Whether every bit is the reference's.
  [[nodiscard]] bool is_unchanged();

  /// Queues what undoes the baseline's writes, and no more.
  void undo() const;
  [[nodiscard]] std::size_t undo_steps() const { return outputs_.size() + undone_lanes_.size(); }

 private:
  /// One lane of one area.
  struct Quantity {
    const Area* area = nullptr;
    Lane lane{};
    bool is_result = false;  ///< floating-point, and written
    bool varies = false;     ///< from one run of the baseline to the next
    double rms = 0;
    double spread = 0;
    bool is_unstable = false;
    bool is_excused = false;
  };

  /// The part of an area that the baseline changed.
  struct Output {
    const Area* area = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    cuda::DeviceMemory reference;
  };

  [[nodiscard]] static Lane whole(const Quantity& quantity);
  [[nodiscard]] Evidence weigh(const std::vector<Changes>& changes) const;
  void measure_scale(Quantity& quantity, const Changes& changes);
  void keep_outputs(const std::vector<Changes>& changes, std::uint64_t spare_bytes);
  void plan_comparison();
  /// Below zero where only equal bits will do.
  [[nodiscard]] double allowed(const Quantity& quantity, double tolerance) const;

  const Workspace& workspace_;
  Scanner& scanner_;
  double precision_;
  std::vector<Quantity> quantities_;
  std::vector<Lane> perturbed_lanes_;
  Evidence evidence_ = Evidence::none;
  std::vector<Output> outputs_;
  std::uint64_t reference_bytes_ = 0;
  std::vector<Lane> undone_lanes_;
  std::vector<Scanner::Job> jobs_;
  std::vector<Quantity*> job_quantities_;
};

}  // namespace hone
