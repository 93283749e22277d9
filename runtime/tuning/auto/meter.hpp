#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "cuda/handles.hpp"
#include "tuning/auto/account.hpp"

namespace hone {

/// Times some of one context's launches with events, and never waits for the times. It also tells
/// when the GPU is quiet: to load code waits for every stream, and one may be waiting for the host.
/// The context must be current. Only the first six methods are thread-safe.
class Meter {
 public:
  Meter(std::uint64_t context, Allowance& allowance) : context_(context), allowance_(allowance) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  [[nodiscard]] std::uint64_t context() const { return context_; }

  /// Whether every launch is to be timed, so that none runs unseen.
  [[nodiscard]] bool is_tracking() const { return to_track_.load(std::memory_order_relaxed) != 0; }
  /// Whether every launch is to be a visit, for that or since it may lead in another.
  [[nodiscard]] bool wants_all() const {
    return is_tracking() || leads_left_.load(std::memory_order_relaxed) != 0;
  }
  /// For every launch.
  void note_stream(CUstream stream) {
    if (stream != only_stream_.load(std::memory_order_relaxed) &&
        !has_many_streams_.load(std::memory_order_relaxed)) {
      note_other_stream(stream);
    }
  }
  /// For a launch that has not been timed, or will not be.
  void note_untimed() { has_untimed_ = true; }
  void note_untracked() { has_untimed_ = has_untracked_ = true; }

  /// Has the account's next time start before the launch that comes before its own, unless another
  /// account is waiting for the same. If that is too many launches away, its comparison ends.
  void ask_for_lead_in(CUstream stream, Account& account);
  enum class Lead : std::uint8_t {
    none,
    leads,   ///< the launch is not to be timed
    is_led,  ///< its time has been started
  };
  /// For every visit, ahead of start().
  [[nodiscard]] Lead lead(CUstream stream, const Account& account) noexcept;

  /// False, and with no stop() to follow, if this launch cannot be timed.
  [[nodiscard]] bool start(CUstream stream) noexcept;
  void stop(CUstream stream, Account& account, const Sample& sample) noexcept;
  /// Gives the accounts the times that are ready.
  void collect();

  [[nodiscard]] bool has_many_streams() const { return has_many_streams_; }
  /// Whether the last spell of that ended before the GPU was waited for.
  [[nodiscard]] bool has_run_out() const { return !is_tracking() && !has_waited_; }
  /// Whether the stream and all timed launches are done, at once or within that time.
  [[nodiscard]] bool drains(CUstream stream, Seconds patience);

  /// Whether the GPU is quiet, as far as can be told with no tracking and no wait.
  [[nodiscard]] bool is_known_quiet(CUstream stream);

  enum class Quiet : std::uint8_t { yes, soon, no };
  /// Tracks launches until it knows what is queued, and then waits for that if the wait costs the
  /// application little. Ask again at the next launch for as long as the answer is `soon`.
  [[nodiscard]] Quiet seek_quiet(CUstream stream, Account& account);

 private:
  struct Timing {
    cuda::Event start;
    cuda::Event end;
    Account* account = nullptr;
    Sample sample;
    bool is_tracked = false;
  };

  [[nodiscard]] CUstream no_stream() { return reinterpret_cast<CUstream>(this); }
  void note_other_stream(CUstream stream);
  [[nodiscard]] bool is_collected(Timing& timing);

  std::uint64_t context_;
  Allowance& allowance_;
  std::atomic<int> to_track_ = 0;
  std::atomic<int> leads_left_ = 0;
  std::atomic<CUstream> only_stream_ = no_stream();
  std::atomic<bool> has_many_streams_ = false;
  std::atomic<bool> has_untimed_ = false;
  std::atomic<bool> has_untracked_ = false;  ///< during this spell of tracking
  /// A tracked launch has ended, and so has all that its stream held before.
  bool has_caught_up_ = false;
  bool has_waited_ = true;
  Deadline tracked_enough_;
  Account* led_account_ = nullptr;  ///< with the next two, while there are leads left
  CUstream led_stream_ = nullptr;
  bool has_lead_in_ = false;
  std::deque<Timing> pending_;
  std::deque<Timing> spare_;  ///< the last is the one that start() has recorded
};

}  // namespace hone
