#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "tuning/kernel_state.hpp"

namespace hone::detail {

/// What a Kernel refers to: one kernel, or the instances and overloads of a name, among which the
/// types of a launch's arguments choose.
class KernelFamily {
 public:
  KernelFamily(ProgramState& program, std::string name, KernelOptions options);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Null where the arguments choose.
  [[nodiscard]] KernelState* only() const { return only_; }
  /// What the name means by itself. Throws CompileError if it fits several kernels.
  [[nodiscard]] KernelState& named() const;
  /// The one that <<<>>> would launch. Throws ArgumentError if there is none.
  [[nodiscard]] KernelState& deduce(std::span<const Argument> arguments);

  void retune();
  bool take_over();

 private:
  /// A link in a list that only grows, so that it can be searched with no lock.
  struct Deduced {
    const Deduced* next;
    std::vector<Spelling> types;
    KernelState* kernel;
  };

  [[nodiscard]] KernelState* find(std::span<const Argument> arguments) const;
  [[nodiscard]] KernelState& resolve(std::span<const Argument> arguments);
  [[nodiscard]] KernelState& instance(const std::string& symbol);
  [[nodiscard]] KernelState& member(const std::string& name);
  [[nodiscard]] std::vector<KernelState*> members();

  ProgramState& program_;
  std::string name_;
  KernelOptions options_;
  KernelSpec spec_;  ///< of the name by itself
  std::string ambiguity_;
  KernelState* named_ = nullptr;
  KernelState* only_ = nullptr;
  std::atomic<const Deduced*> newest_ = nullptr;

  std::mutex mutex_;  ///< guards the rest
  bool was_retuned_ = false;
  std::deque<Deduced> deduced_;
  std::deque<KernelState> members_;
};

}  // namespace hone::detail
