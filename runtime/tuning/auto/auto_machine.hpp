#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "dispatch/argument_history.hpp"
#include "tuning/auto/autopilot.hpp"
#include "tuning/auto/paced_measurer.hpp"
#include "tuning/auto/tunable.hpp"
#include "tuning/auto/winner.hpp"
#include "tuning/class_quota.hpp"
#include "tuning/steps/tuner.hpp"

namespace hone {

/// Serves one size class of a kernel whose baseline the caller launches itself: in mode auto, and
/// in every mode under `hone nvcc`. Most launches are only counted. Now and then one is a *visit*,
/// which is timed and takes the next step towards a winner. Thread-safe.
class AutoMachine {
 public:
  enum class State : std::uint8_t {
    cold,       ///< the cache has not been looked at
    measuring,  ///< the class has not used enough GPU time to pay for a search, or for a longer one
    preparing,  ///< a background job finds the kernel's types, and compiles its baseline
    searching,  ///< a background job searches on a snapshot
    loading,    ///< a choice waits for the GPU to be quiet
    settled,    ///< no search will follow
  };

  /// The context must be current.
  AutoMachine(Engine& engine, Tunable& kernel, Modules& modules, const SizeClass& sizes,
              ClassQuota& quota);

  /// Counts a launch and says so, if all that there is to do is the caller's own launch.
  [[nodiscard]] bool lets_pass(CUstream stream) {
    if (in_force_.load(std::memory_order_relaxed) != nullptr || is_visit(stream)) {
      return false;
    }
    (void)account_.count_launch();
    return true;
  }

  /// The same, if all that there is to do is Winner::launch_first(), which it then has done.
  [[nodiscard]] bool launch_at_once(const ShapeData& shape, const Passed& passed) {
    const Winner* const winner = in_force_.load(std::memory_order_acquire);
    if (winner == nullptr || is_visit(shape.stream) || !winner->launch_first(shape, passed)) {
      return false;
    }
    (void)account_.count_launch();
    return true;
  }

  /// Calls `plain`, unless it has launched a winner. Of its own errors it throws only MissError.
  template <class Plain>
  void launch(const Request& request, const Plain& plain) {
    meter_.note_stream(request.shape.stream);
    const std::uint64_t number = account_.count_launch();
    if (number >= next_visit_.load(std::memory_order_relaxed) || meter_.wants_all()) {
      visit(request, number, std::cref(plain));
    } else if (!launch_winner(request)) {
      plain();
    }
  }

 private:
  // auto_machine.cpp: the launches.
  [[nodiscard]] bool is_visit(CUstream stream) {
    meter_.note_stream(stream);
    return meter_.wants_all() || account_.launches() >= next_visit_.load(std::memory_order_relaxed);
  }
  [[nodiscard]] bool launch_winner(const Request& request) const {
    const Winner* const winner = in_force_.load(std::memory_order_acquire);
    return winner != nullptr && winner->launch(request);
  }
  void visit(const Request& request, std::uint64_t number, const std::function<void()>& plain);
  void launch_timed(const Request& request, const std::function<void()>& plain);
  void plan_next_visit();
  void enter(State next);
  void advance(const Request& request);
  [[nodiscard]] bool is_quiet(CUstream stream);
  [[nodiscard]] bool put_off_quiet();

  // auto_machine_choices.cpp: from a choice to a winner that is in force, or has been dropped.
  void look_in_cache();
  void adopt(Choice choice);
  void load(const Request& request);
  void review_comparison();
  void report_seen_gain();
  void drop_winner();

  // auto_machine_searches.cpp: from GPU time to a choice.
  [[nodiscard]] Seconds worth() const;
  [[nodiscard]] bool keeps_missing() const;
  [[nodiscard]] bool wants_search() const;
  void see_to_job();
  void go_towards_search(const Request& request);
  [[nodiscard]] TrialCosts costs_of(std::uint64_t snapshot_bytes) const;
  [[nodiscard]] std::string preparation_key() const;
  /// As much of an earlier run's as a snapshot needs; null if there is none.
  [[nodiscard]] std::shared_ptr<const Prepared> recall_preparation() const;
  [[nodiscard]] std::shared_ptr<const Prepared> prepare_in_job(const std::stop_token& cancel) const;
  void start_preparing();
  void start_search(const Request& request);
  void tune_now(const Request& request);
  [[nodiscard]] LaunchInfo launch_info(const Request& request) const;
  [[nodiscard]] Call call(const Request& request) const;
  [[nodiscard]] Goal next_goal(const Request& request);
  void decline(const Declined& why);

  [[nodiscard]] Tuner tuner() const;

  // What a launch reads with no lock.
  std::atomic<std::uint64_t> next_visit_ = 0;
  std::atomic<const Winner*> in_force_ = nullptr;
  Meter& meter_;
  SizeClass sizes_;
  Engine& engine_;
  Tunable& kernel_;
  Modules& modules_;
  ClassQuota& quota_;
  Autopilot& autopilot_;
  const Tuner records_;  ///< only for the cache
  Account& account_;
  bool is_pinned_;
  /// Its launches wait for a tuning, as the mode or the pins ask.
  bool is_eager_;

  // The Autopilot's mutex guards the rest.
  State state_ = State::cold;
  std::uint64_t number_ = 0;  ///< of the launch that is visiting
  std::uint64_t visits_ = 0;
  std::uint64_t next_try_ = 0;    ///< the first launch that may start a search
  std::uint64_t next_quiet_ = 0;  ///< and that may wait for the GPU to be quiet
  bool is_in_comparison_ = false;
  std::uint64_t quiet_gap_ = 4;
  bool is_seeking_quiet_ = false;
  bool awaits_quiet_ = false;  ///< as of this visit
  bool needs_quiet_snapshot_ = false;
  bool has_logged_ = false;
  int searches_ = 0;
  ArgumentHistory arguments_;
  std::uint64_t guarded_visits_ = 0;
  std::uint64_t missed_visits_ = 0;
  std::optional<Choice> choice_;
  std::shared_ptr<const Prepared> prepared_;
  /// The earlier ones stay, since a launch on another thread may be using one.
  std::vector<std::unique_ptr<const Winner>> winners_;
  std::shared_ptr<const Prepared> newly_prepared_;  ///< the job's, until it is done
  std::unique_ptr<BackgroundJob> job_;              ///< last, since it uses the rest
};

}  // namespace hone
