#include "tuning/auto/meter.hpp"

#include <thread>

#include "cuda/device.hpp"

namespace hone {
namespace {

// The driver queues about a thousand launches.
constexpr int most_timings = 2048;
// What two events add to a launch.
constexpr Seconds timing_cost{4e-6};
// Long enough for the application's other streams to show themselves.
constexpr Seconds tracking_window{0.002};
// More than the driver queues. A host that has launched so many and is still ahead is being held
// back by that queue, and loses nothing by a wait.
constexpr int endless_launches = 1200;
// A kernel that is launched more seldom gains the program nothing by an overlap.
constexpr int most_leads = 48;
// Past this many that are not done, later ones of other streams are not looked for.
constexpr int most_skipped = 3;

}  // namespace

Meter::~Meter() {
  // Any other context may have been destroyed, and then its handles must not be touched.
  if (cuda::current_context() != context_) {
    std::ranges::move(pending_, std::back_inserter(spare_));
    for (Timing& timing : spare_) {
      timing.start.abandon();
      timing.end.abandon();
    }
  }
}

void Meter::note_other_stream(CUstream stream) {
  // Each thread means another stream by this one handle.
  if (CUstream first = no_stream();
      stream == CU_STREAM_PER_THREAD ||
      (!only_stream_.compare_exchange_strong(first, stream) && first != stream)) {
    has_many_streams_ = true;
  }
}

bool Meter::is_known_quiet(CUstream stream) {
  return (!has_many_streams_ || !has_untimed_) && drains(stream, {});
}

bool Meter::start(CUstream stream) noexcept {
  try {
    if (pending_.size() >= most_timings) {
      to_track_ = 0;
      return false;
    }
    if (spare_.empty()) {
      spare_.push_back({cuda::make_event(), cuda::make_event()});
    }
    cuda::record(spare_.back().start, stream);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void Meter::ask_for_lead_in(CUstream stream, Account& account) {
  if (!wants_all()) {
    led_account_ = &account;
    led_stream_ = stream;
    has_lead_in_ = false;
    leads_left_ = most_leads;
  }
}

Meter::Lead Meter::lead(CUstream stream, const Account& account) noexcept {
  if (leads_left_ == 0) {
    return Lead::none;
  }
  if (is_tracking() || (&account == led_account_ && stream == led_stream_ && has_lead_in_)) {
    leads_left_ = 0;
    return is_tracking() ? Lead::none : Lead::is_led;
  }
  if (--leads_left_ == 0) {
    led_account_->end_comparison();
    return Lead::none;
  }
  if (stream == led_stream_) {
    has_lead_in_ = start(stream);
  }
  allowance_.spend(timing_cost);
  return Lead::leads;
}

void Meter::stop(CUstream stream, Account& account, const Sample& sample) noexcept {
  if (cuda::driver().event_record(spare_.back().end.get(), stream) != CUDA_SUCCESS) {
    return;
  }
  Timing& timing = pending_.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  timing.account = &account;
  timing.sample = sample;
  timing.is_tracked = is_tracking();
  if (timing.is_tracked) {
    --to_track_;
    allowance_.spend(timing_cost);
  }
}

bool Meter::is_collected(Timing& timing) {
  const cuda::Driver& api = cuda::driver();
  if (api.event_query(timing.end.get()) == CUDA_ERROR_NOT_READY) {
    return false;
  }
  if (float ms = 0; api.event_elapsed(&ms, timing.start.get(), timing.end.get()) == CUDA_SUCCESS) {
    timing.account->add(timing.sample, std::max(1e3 * ms, 0.01));
  }
  has_caught_up_ |= timing.is_tracked;
  return true;
}

void Meter::collect() {
  int skipped = 0;
  for (auto timing = pending_.begin(); timing != pending_.end() && skipped < most_skipped;) {
    if (is_collected(*timing)) {
      spare_.push_front(std::move(*timing));
      timing = pending_.erase(timing);
    } else {
      ++skipped;
      ++timing;
    }
  }
}

bool Meter::drains(CUstream stream, Seconds patience) {
  const Deadline end = deadline_in(patience);
  if (!cuda::drains_within(stream, patience)) {
    return false;
  }
  for (collect(); !pending_.empty() && time_left(end) > Seconds(0); collect()) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  return pending_.empty();
}

Meter::Quiet Meter::seek_quiet(CUstream stream, Account& account) {
  if (is_known_quiet(stream)) {
    to_track_ = 0;
    has_waited_ = true;
    return Quiet::yes;
  }
  if (!is_tracking()) {
    to_track_ = most_timings;
    has_untracked_ = has_caught_up_ = has_waited_ = false;
    tracked_enough_ = deadline_in(tracking_window);
    for (Timing& earlier : pending_) {
      earlier.is_tracked = false;
    }
  }
  if (!has_caught_up_ || time_left(tracked_enough_) > Seconds(0)) {
    return Quiet::soon;
  }
  Seconds queued{};
  for (const Timing& timing : pending_) {
    queued += Seconds(1e-6 * timing.account->typical_us());
  }
  const bool is_deep = most_timings - to_track_ >= endless_launches;
  if (!is_deep && queued > tracking_window && !allowance_.covers(queued)) {
    return Quiet::soon;
  }
  const Deadline began = deadline_in({});
  const bool is_quiet =
      drains(stream, 2 * queued + tracking_window) && (!has_untracked_ || !has_many_streams_);
  to_track_ = 0;
  has_waited_ = true;
  if (!is_deep || !is_quiet) {
    account.charge(-time_left(began));
  }
  return is_quiet ? Quiet::yes : Quiet::no;
}

}  // namespace hone
