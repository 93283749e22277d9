#pragma once

#include <string>

namespace hone {

/// An NVTX range in the domain "hone", which Nsight shows on this thread. It does nothing where
/// hone was built with no NVTX header.
class TraceRange {
 public:
  explicit TraceRange(const std::string& name);
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  ~TraceRange();  // NOLINT(performance-trivially-destructible): only with no NVTX header
};

}  // namespace hone
