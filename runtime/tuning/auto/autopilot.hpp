#pragma once

#include <sys/types.h>

#include <deque>
#include <map>
#include <mutex>

#include "tuning/auto/claims.hpp"
#include "tuning/auto/meter.hpp"

namespace hone {
namespace detail {
class Engine;
}

/// What the AutoMachines of one Engine share: the run's allowance, the accounts, and whose turn it
/// is. It stores the accounts and logs their sum when it ends, or the process does.
class Autopilot {
 public:
  explicit Autopilot(detail::Engine& engine);
  Autopilot(const Autopilot&) = delete;
  Autopilot& operator=(const Autopilot&) = delete;
  ~Autopilot();

  /// Thread-safe, as are the next four.
  [[nodiscard]] Allowance& allowance() { return allowance_; }
  [[nodiscard]] Meter& meter(std::uint64_t context);
  /// `blank` says which. It starts from what earlier runs have stored.
  [[nodiscard]] Account& account(const KernelUsage& blank);
  /// Ends any tuning that is under way, and then lets no other start. False if there was none.
  bool release_memory();
  /// Takes what times it can before the current context is destroyed.
  void leave_context();

  /// Guards the rest, the meters and the accounts.
  [[nodiscard]] std::mutex& mutex() { return mutex_; }
  /// Unlocked if that takes long: the holder may be a launch that waits for this very thread.
  [[nodiscard]] std::unique_lock<std::mutex> lock_briefly();
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool is_short_of_memory() const { return is_short_of_memory_; }
  /// Notes that an account would like to be tuned. True if it is the costliest of those that have
  /// lately said so, and the GPU is needed neither for another tuning nor for a comparison.
  [[nodiscard]] bool claim_turn(const Account& account, double seconds_at_stake);
  /// A winner is being loaded or compared.
  void note_comparison() { compared_ = deadline_in({}); }
  /// So that a run which is killed is not all lost.
  void store_if_due();

 private:
  Autopilot(detail::Engine& engine, ProgramUsage stored);

  static void end_all();

  void collect();
  void end();
  void store();
  void log_sum() const;

  detail::Engine& engine_;
  Allowance allowance_;
  pid_t owner_;
  std::string program_;
  std::atomic<bool> is_short_of_memory_ = false;

  std::mutex lists_mutex_;
  std::map<std::string, KernelUsage> stored_;
  std::deque<Account> accounts_;
  std::deque<Meter> meters_;

  std::mutex mutex_;
  Claims claims_;
  Deadline compared_;
  Deadline next_store_;
  bool has_counted_run_ = false;
  bool has_ended_ = false;
};

}  // namespace hone
