#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/error.hpp"
#include "model/build.hpp"
#include "model/geometry.hpp"
#include "model/guard.hpp"

namespace hone {

/// Under hone::ieee, how far a sum may move whose order is not fixed.
inline constexpr double reordering_tolerance = 1e-5;

/// How a variant's output is held against the baseline's.
struct OutputCheck {
  double tolerance = 0;    ///< stated for float; 0 for equal bits
  bool may_flush = false;  ///< it flushes denormals, and the baseline does not
  /// The arguments that it has as constants, which no check may perturb.
  std::vector<Position> folded;
  /// How often a winner must pass on the launch's own data. Threads that race may agree by luck.
  int runs = 1;
  /// It is about to win, so no check may be left out.
  bool is_final = false;
  /// What it has folded. With other values in the trial, that code would go unchecked.
  std::vector<Constant> constants;
};

/// A variant, ready to run.
struct Candidate {
  SharedBuild build;
  Geometry geometry;
  /// With these, another process can work out the geometry for a launch of its own.
  LaunchRule launch;
  std::vector<std::pair<std::string, std::string>> parameters;
  Guard guard;
  OutputCheck check;
};

/// The same for candidates that run the same code at the same launch.
[[nodiscard]] std::string identity(const Candidate& candidate);

struct Measurement {
  Status status = Status::ok;
  std::vector<double> times_us;
  std::optional<double> error;
  std::string note;
};

/// What the baseline did with the snapshot.
struct Reference {
  /// Why this launch can tell no variant from another; empty if it can.
  std::string inconclusive;
  /// Where the baseline disagrees with itself too much for a check; empty if nowhere.
  std::string unstable;
  std::vector<double> times_us;
  /// Why it shows which elements are written but not how they are computed; empty if it shows both.
  std::string uniform;
  /// Why equal bits would not show that a variant fuses other operations; empty if they would.
  std::string hides_fusion;
};

/// Tuning cannot be done, so the baseline runs. It never reaches the application.
class Declined : public Error {
 public:
  enum class Until : std::uint8_t { never, later, idle_stream, affordable };

  explicit Declined(const std::string& reason, Until until = Until::never)
      : Error(reason), until_(until) {}

  [[nodiscard]] static Declined cancelled() {
    return Declined("the tuning was cancelled", Until::later);
  }

  /// For what a later run would meet too, under the same settings.
  [[nodiscard]] static Declined lastingly(const std::string& reason, Until until = Until::never) {
    Declined declined(reason, until);
    declined.is_lasting_ = true;
    return declined;
  }

  /// For what lies in the kernel or its data, and that no machine or setting would mend.
  [[nodiscard]] static Declined inherently(const std::string& reason, Until until = Until::never) {
    Declined declined = lastingly(reason, until);
    declined.is_inherent_ = true;
    return declined;
  }

  /// For an error on the way. A GPU that was full may have room later, and a capture ends.
  [[nodiscard]] static Declined after(const Error& error) {
    constexpr int out_of_memory = 2;
    constexpr int stream_capture_unsupported = 900;
    const auto* const driver = dynamic_cast<const DriverError*>(&error);
    const bool may_pass = driver != nullptr && (driver->code() == out_of_memory ||
                                                driver->code() == stream_capture_unsupported);
    return Declined(error.what(), may_pass ? Until::later : Until::never);
  }

  /// Whether another launch may fare better.
  [[nodiscard]] bool may_pass() const { return until_ != Until::never; }
  [[nodiscard]] Until until() const { return until_; }
  [[nodiscard]] bool is_lasting() const { return is_lasting_; }
  [[nodiscard]] bool is_inherent() const { return is_inherent_; }

 private:
  Until until_;
  bool is_lasting_ = false;
  bool is_inherent_ = false;
};

/// `fraction` 0.5 gives the median. There must be at least one value.
[[nodiscard]] double quantile(std::vector<double> values, double fraction);
[[nodiscard]] inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace hone
