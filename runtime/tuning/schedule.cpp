#include "tuning/schedule.hpp"

#include <bit>

#include "cuda/device.hpp"
#include "cuda/handles.hpp"
#include "support/deadline.hpp"

namespace hone {

Hold Schedule::note_call(Trigger trigger, const Launch& launch) {
  if (cuda::is_capturing(launch.stream)) {
    return Hold::capture;
  }
  if (trigger == Trigger::tune) {
    return Hold::none;
  }
  // The delay passes while others are tuned.
  if (unsettled_launches_ < launch.delay) {
    ++unsettled_launches_;
    return Hold::delay;
  }
  if (launch.must_queue) {
    return Hold::queue;
  }
  // After it, launches 1, 2, 4, 8 and so on try. Those that cannot do not count.
  ++unsettled_launches_;
  const bool is_due =
      !launch.has_plan || busy_launches_ != 0 ||
      (awaits_idle_stream_ ? cuda::is_idle(launch.stream)
                           : std::has_single_bit(unsettled_launches_ - launch.delay));
  return is_due ? Hold::none : Hold::backoff;
}

bool Schedule::drains(CUstream stream) {
  // With a side context to make after it, the launch still returns in about a second.
  constexpr Seconds patience{0.75};
  if (cuda::drains_within(stream, std::has_single_bit(++busy_launches_) ? patience : Seconds(0))) {
    busy_launches_ = 0;
  }
  return busy_launches_ == 0;
}

bool Schedule::is_kept_waiting_by(CUstream stream) const {
  return awaits_idle_stream_ && !cuda::is_idle(stream);
}

}  // namespace hone
