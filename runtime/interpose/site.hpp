#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "interpose/program_kernel.hpp"
#include "interpose/registry.hpp"
#include "tuning/auto/auto_machine.hpp"

namespace hone {

/// One kind of launch of one registered kernel in one context. Thread-safe, and never destroyed.
class Site {
 public:
  /// Null if the runtime cannot load the kernel, which the plain launch will then report.
  [[nodiscard]] static Site* make(Engine& engine, const RegisteredKernel& kernel,
                                  std::uint64_t context, int kind, Site* next);

  [[nodiscard]] bool serves(std::uint64_t context, int kind) const {
    return modules_.context() == context && kind_ == kind;
  }
  [[nodiscard]] Site* next() const { return next_; }

  /// Gives a cudaError_t. Throws only MissError.
  [[nodiscard]] int launch(const HoneLaunch& launch);
  void note_attributes_changed() { has_limits_ = false; }

 private:
  /// A link in a list that only grows, so that it can be searched with no lock.
  struct Node {
    Node(Site& site, const SizeClass& sizes);

    Node* next;
    AutoMachine machine;
  };

  Site(Engine& engine, CUfunction function, ProgramKernel::Loaded loaded, std::uint64_t context,
       int kind, Site* next);

  /// Whether the plain kernel takes that launch. A variant might take more.
  [[nodiscard]] bool is_within_limits(const ShapeData& shape);
  void read_limits();
  /// Null past the limit of classes.
  [[nodiscard]] AutoMachine* add_machine(const SizeClass& sizes) noexcept;

  Site* next_;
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
