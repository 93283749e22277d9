#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "dispatch/modules.hpp"
#include "dispatch/shortcut.hpp"
#include "dispatch/watcher.hpp"
#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

/// One size class of one kernel in one context.
struct Slot {
  Slot(const Engine& of_engine, Modules& in_modules, const SizeClass& of_sizes, Slot* before)
      : context(in_modules.context()),
        sizes(of_sizes),
        next(before),
        engine(of_engine),
        modules(in_modules) {}

  /// The plan in force; null before the first. It needs no lock.
  [[nodiscard]] const Plan* plan() const { return in_force.load(std::memory_order_acquire); }
  [[nodiscard]] bool has_winner() const {
    return plan() != nullptr && plan()->choice().report.outcome != Outcome::untuned;
  }

  /// As check_globals_are_set, before the build is launched or tuned.
  void check_globals(const KernelSpec& spec, const Build& build) const;
  /// Puts a plan in force for good, and logs the report.
  void settle(std::unique_ptr<const Plan> chosen, const Report& report);
  /// Goes on with the winner if there is one, else with `baseline`, else with the baseline so far.
  void fall_back(const Declined& why, std::optional<Choice> baseline = std::nullopt);
  /// Waits for the job, and loads what it found. False if that is nothing.
  bool take_over();
  /// Whether the stream's work is done, or soon will be. It may be waiting for the host, so of the
  /// launches that find it busy, only 1, 2, 4, 8 and so on wait for it, and not for long.
  [[nodiscard]] bool drains(CUstream stream);
  /// Has the next launch choose anew.
  void reopen();

  const std::uint64_t context;
  const SizeClass sizes;
  Slot* const next;
  std::atomic<const Plan*> in_force = nullptr;
  /// Null while a later launch may still bring a better plan.
  std::atomic<const Plan*> settled = nullptr;
  std::atomic<bool> may_specialise = false;
  /// The last plan whose first call was made a Shortcut, or could not be.
  std::atomic<const Plan*> shortened = nullptr;
  const Engine& engine;
  Modules& modules;

  /// Guards the rest and the methods, and is held while tuning in the foreground.
  std::mutex mutex;
  /// The earlier ones stay, since a launch on another thread may be using one.
  std::vector<std::unique_ptr<const Plan>> plans;
  std::vector<std::unique_ptr<const Shortcut>> shortcuts;
  Watcher watcher;
  std::uint64_t unsettled_launches = 0;
  /// Those in a row whose stream did not drain.
  std::uint64_t busy_launches = 0;
  /// What they launch from a side context, while there is no plan.
  std::optional<CompiledVariant> aside;
  /// Tuner::conditions, as they were at the first launch. That is when a later run compares them.
  std::string conditions;
  /// Names the plan in force, if a Team has agreed on it.
  std::string agreement;
  bool ignores_cache = false;
  bool has_led_a_tuning = false;
  bool awaits_idle_stream = false;
  std::unique_ptr<BackgroundJob> job;
};

/// A list that only grows, so that it can be searched with no lock.
class Slots {
 public:
  [[nodiscard]] Slot* newest() const { return newest_.load(std::memory_order_acquire); }

  [[nodiscard]] Slot* find(std::uint64_t context, const SizeClass& sizes) const {
    Slot* slot = newest();
    while (slot != nullptr && (slot->context != context || slot->sizes != sizes)) {
      slot = slot->next;
    }
    return slot;
  }

  /// Or finds it, if another thread has just added it.
  [[nodiscard]] Slot& add(const Engine& engine, Modules& modules, const SizeClass& sizes);

  /// Whether the class is among the first `limit` to have asked.
  [[nodiscard]] bool admit(const SizeClass& sizes, std::size_t limit);

 private:
  std::atomic<Slot*> newest_ = nullptr;
  std::mutex mutex_;
  std::deque<Slot> slots_;
  std::vector<SizeClass> admitted_;
};

}  // namespace hone
