#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "interpose/program_kernel.hpp"
#include "interpose/registry.hpp"
#include "tuning/auto/auto_machine.hpp"

namespace hone {

/// The same for launches of one kind and size class.
[[nodiscard]] inline std::uint64_t class_key(const HoneLaunch& launch) {
  auto key = static_cast<std::uint64_t>(launch.kind);
  for (std::size_t i = 0; i < 3; ++i) {
    key = (key << 6U | std::bit_width(launch.grid[i] - 1)) << 11U | (launch.block[i] & 2047U);
  }
  return key << 7U | (launch.shared_bytes != 0 ? std::bit_width(launch.shared_bytes - 1) + 1 : 0);
}

[[nodiscard]] inline ShapeData shape_of(const HoneLaunch& launch) {
  return {.extent = {launch.grid[0], launch.grid[1], launch.grid[2]},
          .block = {launch.block[0], launch.block[1], launch.block[2]},
          .block_is_fixed = true,
          .shared_bytes = launch.shared_bytes,
          .stream = static_cast<CUstream>(launch.stream)};
}

/// One kind of launch of one registered kernel in one context. Thread-safe, and never destroyed.
class Site {
 public:
  /// One size class: a link in a list that only grows, so that it can be searched with no lock.
  struct Node {
    Node(Site& owner, std::uint64_t of_class, const SizeClass& sizes);

    Node* next;
    Site& site;
    std::uint64_t key;
    /// With the next, for RecentLaunches.
    std::atomic<const void*> launched_as = nullptr;
    std::atomic<std::uint64_t> noted_in = 0;
    AutoMachine machine;
  };

  /// Null if the run cannot afford it yet, or if the runtime cannot load the kernel, which the
  /// plain launch will then report.
  [[nodiscard]] static Site* make(Engine& engine, const RegisteredKernel& kernel,
                                  std::uint64_t context, int kind, Site* next);

  [[nodiscard]] bool serves(std::uint64_t context, int kind) const {
    return context_ == context && kind_ == kind;
  }
  [[nodiscard]] Site* next() const { return next_; }

  /// Null before the first launch of that class_key().
  [[nodiscard]] Node* find(std::uint64_t key) const {
    Node* node = newest_.load(std::memory_order_acquire);
    while (node != nullptr && node->key != key) {
      node = node->next;
    }
    return node;
  }
  /// Takes what find() gives for it. Gives a cudaError_t. Throws only MissError.
  [[nodiscard]] int launch(const HoneLaunch& launch, Node* node);
  /// False, with nothing launched, unless it is the usual launch of a winner.
  [[nodiscard]] bool launch_at_once(const HoneLaunch& launch, Node& node) {
    const ShapeData shape = shape_of(launch);
    return is_within_limits(shape) && node.machine.launch_at_once(shape, {{}, launch.arguments});
  }
  void note_attributes_changed() { has_limits_ = false; }

 private:
  Site(Engine& engine, CUfunction function, ProgramKernel::Loaded loaded, std::uint64_t context,
       int kind, Site* next);

  /// Whether the plain kernel takes that launch. A variant might take more.
  [[nodiscard]] bool is_within_limits(const ShapeData& shape) {
    if (!has_limits_.load(std::memory_order_acquire)) {
      read_limits();
    }
    return fits_within(shape.block, max_block) && fits_within(shape.extent, max_grid) &&
           !is_empty(shape) && shape.block.count() != 0 &&
           shape.block.count() <= max_threads_.load(std::memory_order_relaxed) &&
           shape.shared_bytes <= max_shared_bytes_.load(std::memory_order_relaxed);
  }
  void read_limits();
  /// Null past the limit of classes, or if the run cannot afford it yet.
  [[nodiscard]] Node* add_node(std::uint64_t key, const ShapeData& shape) noexcept;

  Site* next_;
  std::uint64_t context_;
  int kind_;
  std::atomic<bool> has_limits_ = false;
  std::atomic<std::int64_t> max_threads_ = 0;
  std::atomic<std::uint64_t> max_shared_bytes_ = 0;
  std::atomic<Node*> newest_ = nullptr;
  Modules modules_;
  Engine& engine_;
  CUfunction function_;
  ProgramKernel kernel_;
  ClassQuota quota_;
  const Constraints no_constraints_;
  std::mutex mutex_;
  std::deque<Node> nodes_;
};

}  // namespace hone
