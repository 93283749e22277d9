#pragma once

#include <array>
#include <atomic>

#include "interpose/site.hpp"

namespace hone {

/// Leads from a launch to the node of an earlier one like it in two loads, where the Registry and
/// the Site take eight. The driver's launch empties the CPU's caches, so each of them is a miss.
/// Thread-safe.
class RecentLaunches {
 public:
  /// Null unless it has been noted, and no other has taken its place.
  [[nodiscard]] Site::Node* find(const HoneLaunch& launch) const {
    const std::uint64_t key = class_key(launch);
    Site::Node* const node = nodes_[place(launch.kernel, key)].load(std::memory_order_acquire);
    return node != nullptr && node->key == key &&
                   node->launched_as.load(std::memory_order_relaxed) == launch.kernel
               ? node
               : nullptr;
  }

  void note(const HoneLaunch& launch, Site::Node& node) {
    node.launched_as.store(launch.kernel, std::memory_order_relaxed);
    nodes_[place(launch.kernel, node.key)].store(&node, std::memory_order_release);
    has_any_.store(true, std::memory_order_release);
  }

  /// For when a launch may have come to mean another kernel, or another Site.
  void forget() {
    if (has_any_.exchange(false)) {
      for (std::atomic<Site::Node*>& node : nodes_) {
        node.store(nullptr, std::memory_order_relaxed);
      }
    }
  }

 private:
  static constexpr unsigned place_bits = 9;

  [[nodiscard]] static std::size_t place(const void* kernel, std::uint64_t key) {
    return (reinterpret_cast<std::uintptr_t>(kernel) ^ key) * 0x9e3779b97f4a7c15U >>
           (64 - place_bits);
  }

  std::array<std::atomic<Site::Node*>, std::size_t{1} << place_bits> nodes_{};
  std::atomic<bool> has_any_ = false;
};

}  // namespace hone
