#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "dispatch/plan.hpp"
#include "dispatch/watcher.hpp"

namespace hone {

/// One size class of one kernel in one context.
struct Slot {
  Slot(std::uint64_t in_context, const SizeClass& of_sizes, Slot* before)
      : context(in_context), sizes(of_sizes), next(before) {}

  const std::uint64_t context;
  const SizeClass sizes;
  Slot* const next;
  /// Null while a later launch may still bring a better plan.
  std::atomic<const Plan*> settled = nullptr;
  std::atomic<bool> may_specialise = false;

  /// Guards the rest, and is held while tuning.
  std::mutex mutex;
  /// The last is in force. The others stay, since a launch on another thread may be using one.
  std::vector<std::unique_ptr<const Plan>> plans;
  Watcher watcher;
  std::uint64_t unsettled_launches = 0;
};

/// A list that only grows, so that it can be searched with no lock.
class Slots {
 public:
  [[nodiscard]] Slot* find(std::uint64_t context, const SizeClass& sizes) const {
    Slot* slot = newest_.load(std::memory_order_acquire);
    while (slot != nullptr && (slot->context != context || slot->sizes != sizes)) {
      slot = slot->next;
    }
    return slot;
  }

  [[nodiscard]] Slot& find_or_add(std::uint64_t context, const SizeClass& sizes) {
    Slot* slot = find(context, sizes);
    if (slot == nullptr) {
      const std::lock_guard lock(mutex_);
      slot = find(context, sizes);
      if (slot == nullptr) {
        slot = &slots_.emplace_back(context, sizes, newest_.load());
        newest_.store(slot, std::memory_order_release);
      }
    }
    return *slot;
  }

 private:
  std::atomic<Slot*> newest_ = nullptr;
  std::mutex mutex_;
  std::deque<Slot> slots_;
};

}  // namespace hone
