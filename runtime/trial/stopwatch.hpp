#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cuda/handles.hpp"

namespace hone {

/// Times work on a stream with events. The work is queued behind a closed gate, so that the host's
/// pace in queueing it is not measured.
class Stopwatch {
 public:
  using Work = std::function<void()>;

  /// In an application's context there is no gate: a blocking launch, or a call on another thread
  /// that waits for the context, would keep it closed for ever.
  Stopwatch(CUstream stream, bool has_gate);

  /// With no gate, for a first launch, which may load code and so wait for the stream.
  [[nodiscard]] double time_first(const Work& work);

  /// Runs `before` and then `timed`, `laps` times, and gives the mean of `timed` in microseconds.
  /// A gate that held back too many steps would fill the driver's queue and never open, so
  /// `steps` says how many a lap has.
  [[nodiscard]] double time(std::size_t laps, std::size_t steps, const Work& before,
                            const Work& timed);

 private:
  void record(std::size_t event);
  [[nodiscard]] double mean_us(std::size_t laps) const;

  CUstream stream_;
  bool has_gate_;
  cuda::PinnedMemory gate_;
  CUdeviceptr gate_on_device_ = 0;
  std::uint32_t openings_ = 0;
  std::vector<cuda::Event> events_;
};

}  // namespace hone
