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
  /// Null unless it has been noted in this generation, and no other has taken its place.
  [[nodiscard]] Site::Node* find(const HoneLaunch& launch) const {
    const std::uint64_t key = class_key(launch);
    Site::Node* const node = nodes_[place(launch.kernel, key)].load(std::memory_order_acquire);
    return node != nullptr && node->key == key && node->launched_as == launch.kernel &&
                   node->noted_in == generation_
               ? node
               : nullptr;
  }

  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  /// Takes the generation from before the node was looked for. A node keeps the host function or
  /// the handle that it is first noted with.
  void note(const HoneLaunch& launch, Site::Node& node, std::uint64_t generation) {
    if (const void* first = nullptr;
        node.launched_as.compare_exchange_strong(first, launch.kernel) || first == launch.kernel) {
      node.noted_in = generation;
      nodes_[place(launch.kernel, node.key)] = &node;
    }
  }

  /// For when a launch may have come to mean another kernel, or another Site.
  void forget() { ++generation_; }

 private:
  static constexpr unsigned place_bits = 9;

  [[nodiscard]] static std::size_t place(const void* kernel, std::uint64_t key) {
    return (reinterpret_cast<std::uintptr_t>(kernel) ^ key) * 0x9e3779b97f4a7c15U >>
           (64 - place_bits);
  }

  std::atomic<std::uint64_t> generation_ = 0;
  std::array<std::atomic<Site::Node*>, std::size_t{1} << place_bits> nodes_{};
};

}  // namespace hone
