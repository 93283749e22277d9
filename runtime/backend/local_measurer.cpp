#include "backend/local_measurer.hpp"

namespace hone {

LocalMeasurer::LocalMeasurer(const cuda::Device& device, LocalSnapshot snapshot,
                             std::future<VerifyKernels> verify_kernels, double tolerance)
    : snapshot_(std::move(snapshot)),
      verify_kernels_(std::move(verify_kernels)),
      tolerance_(tolerance),
      bench_(Workspace(device, snapshot_.layout, snapshot_.memory.get())) {}

LocalMeasurer::~LocalMeasurer() {
  try {
    bench_.restore();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a fault, which the launch will report
  }
}

Entrant LocalMeasurer::enter(const Candidate& candidate) {
  Entrant entrant{name_in_worker(*candidate.build), candidate.geometry};
  if (loaded_.insert(entrant.code).second) {
    bench_.load(*candidate.build);
  }
  return entrant;
}

// Launches are never batched: to find out whether they can be might fault.
Reference LocalMeasurer::prepare(const Candidate& baseline) {
  return bench_.prepare(enter(baseline), verify_kernels_.get(), tolerance_, snapshot_.spare_bytes);
}

Measurement LocalMeasurer::check(const Candidate& candidate, double enough_us) {
  return bench_.run(enter(candidate), enough_us);
}

Measurement LocalMeasurer::time(const Candidate& candidate) {
  return bench_.run(enter(candidate), std::nullopt);
}

}  // namespace hone
