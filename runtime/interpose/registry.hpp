#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "interpose/abi.h"
#include "model/nvcc_unit.hpp"

// The kernels that a program has registered. Nothing here is ever freed, since a launch on another
// thread may be looking at it.
namespace hone {

class Site;

class RegisteredUnit {
 public:
  explicit RegisteredUnit(const HoneUnit& unit) : unit_(unit) {}

  /// It is decoded at the first call, which few units of a large program ever get.
  [[nodiscard]] std::shared_ptr<const UnitIndex> index() const;
  [[nodiscard]] int find_function(void** function, const void* host_function) const {
    return unit_.find_function(function, host_function);
  }

  /// Its library has been closed, and another may come to have its addresses.
  [[nodiscard]] bool is_gone() const { return is_gone_.load(std::memory_order_relaxed); }
  void remove() { is_gone_ = true; }

 private:
  std::atomic<bool> is_gone_ = false;
  HoneUnit unit_;
  mutable std::once_flag decoded_;
  mutable std::shared_ptr<const UnitIndex> index_;
};

struct RegisteredKernel {
  const RegisteredUnit* unit = nullptr;
  const void* host_function = nullptr;
  const char* symbol = nullptr;
  const void* fatbin = nullptr;
  /// What another unit had registered for the same host function.
  RegisteredKernel* twin = nullptr;
  std::atomic<Site*> sites = nullptr;
};

/// Thread-safe.
class Registry {
 public:
  void add_kernel(const HoneUnit* unit, const void* host_function, const char* symbol,
                  const void* fatbin);
  void add_handle(const void* handle, const void* host_function);
  void remove_unit(const HoneUnit* unit);

  /// By its host function or its handle; null if it is not known. It takes no lock.
  [[nodiscard]] RegisteredKernel* find(const void* key) const {
    const Table* const table = table_.load(std::memory_order_acquire);
    if (table == nullptr) {
      return nullptr;
    }
    const Slot& slot = slot_for(*table, key);
    // An empty slot may have gone to another key meanwhile.
    RegisteredKernel* found = slot.key.load() == key ? slot.kernel.load() : nullptr;
    while (found != nullptr && found->unit->is_gone()) {
      found = found->twin;
    }
    return found;
  }

 private:
  struct Slot {
    mutable std::atomic<const void*> key = nullptr;
    mutable std::atomic<RegisteredKernel*> kernel = nullptr;
  };
  /// Open addressing, in a power of two of slots, of which at most half are taken.
  using Table = std::vector<Slot>;

  /// Its own, or else an empty one.
  [[nodiscard]] static const Slot& slot_for(const Table& table, const void* key) {
    for (std::size_t i = reinterpret_cast<std::uintptr_t>(key) * 0x9e3779b97f4a7c15U >> 32U;; ++i) {
      const Slot& slot = table[i & (table.size() - 1)];
      if (const void* held = slot.key.load(std::memory_order_acquire);
          held == key || held == nullptr) {
        return slot;
      }
    }
  }
  void insert(const void* key, RegisteredKernel* kernel);

  std::atomic<const Table*> table_ = nullptr;
  std::mutex mutex_;
  std::size_t count_ = 0;
  std::deque<Table> tables_;
  std::deque<RegisteredUnit> units_;
  std::deque<RegisteredKernel> kernels_;
  std::map<const HoneUnit*, RegisteredUnit*> open_units_;
};

}  // namespace hone
