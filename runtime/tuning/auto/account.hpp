#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <random>

#include "model/usage.hpp"
#include "tuning/auto/allowance.hpp"

namespace hone {

/// What a timed launch ran, and what for.
struct Sample {
  std::uint64_t number = 0;  ///< among the account's launches, from 0
  bool is_winner = false;
  /// The Account::round() of the comparison that it is part of; 0 for none.
  std::uint32_t round = 0;
  bool is_led_in = false;  ///< its time takes in the launch before it
  std::size_t route = 0;   ///< of the winner's Plan
  /// It is part of no comparison, but leaves the GPU's caches as the next one is to find them.
  bool is_warm_up = false;
};

/// The usage of one size class, in this run and the earlier ones. Only the first three methods
/// are thread-safe.
class Account {
 public:
  Account(KernelUsage stored, Allowance& allowance);

  /// Gives the launch's number.
  std::uint64_t count_launch() {
    const std::uint64_t number = launches();
    // Most programs launch from one thread, which is spared a locked instruction.
    if (__builtin_thread_pointer() == first_thread_) {
      by_first_thread_.store(by_first_thread_.load(std::memory_order_relaxed) + 1,
                             std::memory_order_relaxed);
    } else {
      by_others_.fetch_add(1, std::memory_order_relaxed);
    }
    return number;
  }
  [[nodiscard]] std::uint64_t launches() const {
    return by_first_thread_.load(std::memory_order_relaxed) +
           by_others_.load(std::memory_order_relaxed);
  }
  /// Time that its tuning has taken from the application.
  void charge(Seconds cost);

  /// A sample also speaks for the launches since the one before.
  void add(const Sample& sample, double time_us);
  /// Of recent launches; 0 before the first has been timed.
  [[nodiscard]] double typical_us() const { return typical_us_; }

  /// Starts a new comparison, unless it is the winner that the last one was about.
  void set_winner(const std::string& identity, std::string flags, bool overlaps = false,
                  double speed_up_in_trials = INFINITY);
  void set_reason(std::string why_the_baseline_runs);
  [[nodiscard]] bool is_comparing() const {
    return !usage_.flags.empty() && usage_.comparison == Comparison::open;
  }
  /// An event between two launches keeps them from overlapping. So a winner that overlaps, and is
  /// about as fast as the baseline alone, is compared again with the launch before it.
  [[nodiscard]] bool needs_lead_in() const;
  /// For one that could not be given a lead-in. A winner that was faster before is timed alone.
  void end_comparison();
  /// What the next launch that the winner fits is to run.
  [[nodiscard]] Sample next_in_comparison(std::uint64_t number, bool is_led_in = false);
  /// Whether the launch after this one may be the comparison's next turn, also after a few that the
  /// winner does not fit. If it were no visit, it would run the winner, and undo a warm-up.
  [[nodiscard]] bool awaits_turn(std::uint64_t number) const;

  [[nodiscard]] const KernelUsage& usage() const { return usage_; }
  [[nodiscard]] KernelUsage& usage() { return usage_; }
  /// Adds what is new since the last call to a record, which other runs may have added to.
  void add_to(KernelUsage& stored);

 private:
  void cover(std::uint64_t launches, bool by_winner);
  void count_time(const Sample& sample, double time_us);
  /// Begins another comparison, if a time of the winner's that speaks for `seconds` calls for it.
  void doubt_verdict(double winner_us, double seconds);
  void begin_comparison(double alone_us);
  [[nodiscard]] bool is_winners_turn(std::uint64_t number);
  [[nodiscard]] Sample choose_turn(std::uint64_t number, bool is_led_in);

  const void* first_thread_ = __builtin_thread_pointer();
  std::atomic<std::uint64_t> by_first_thread_ = 0;
  std::atomic<std::uint64_t> by_others_ = 0;
  std::atomic<double> charged_ = 0;
  Allowance& allowance_;
  KernelUsage usage_;
  KernelUsage written_;  ///< as at the last add_to()
  std::uint64_t covered_ = 0;
  std::uint64_t written_launches_ = 0;
  std::vector<double> recent_us_;
  double typical_us_ = 0;
  double stray_seconds_ = 0;  ///< since a time of the winner's was last as in its comparison
  double most_stray_seconds_ = 0.025;
  bool last_was_winner_ = false;
  bool overlaps_ = false;
  double speed_up_in_trials_ = 1;
  bool expects_several_turns_;
  std::optional<Sample> last_turn_;  ///< what next_in_comparison() gave
  std::uint32_t round_ = 1;
  std::array<std::size_t, 2> in_flight_{};  ///< for the comparison: the baseline's, the winner's
  std::minstd_rand lot_{std::random_device()()};
};

}  // namespace hone
