#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <span>

#include "dispatch/binder.hpp"
#include "tuning/auto/auto_machine.hpp"
#include "tuning/auto/library_kernel.hpp"
#include "tuning/default_arguments.hpp"
#include "tuning/exact_types.hpp"
#include "tuning/machine.hpp"
#include "tuning/program_state.hpp"

namespace hone {
namespace detail {
class KernelState;
}

/// A call whose arguments and shape have passed their checks.
class CheckedCall {
 public:
  /// Throws ArgumentError.
  CheckedCall(const detail::KernelState& kernel, const ShapeSource& source,
              std::span<const Argument> arguments);
  CheckedCall(const CheckedCall&) = delete;
  CheckedCall& operator=(const CheckedCall&) = delete;
  ~CheckedCall() = default;

  [[nodiscard]] const Request& request() const { return request_; }

 private:
  std::vector<Argument> completed_;  ///< empty unless some were left to their defaults
  std::optional<Shape> computed_;    ///< the baseline's, where the shape is a function
  BoundArguments bound_;
  Request request_;
};

namespace detail {

/// One kernel. It checks each call, and hands it to the machine of its size class.
class KernelState {
 public:
  KernelState(ProgramState& program, KernelSpec spec, Signature signature, Constraints constraints);

  [[nodiscard]] const std::string& name() const { return spec_.pinned.kernel; }
  [[nodiscard]] const Signature& signature() const { return signature_; }
  [[nodiscard]] KernelRef ref() const { return {program_.engine(), spec_, signature_}; }

  /// Inline, since a warm launch would notice the call.
  void launch(const ShapeSource& source, std::span<const Argument> arguments) {
    if (!takes_shortcut(source, arguments)) {
      check_and_launch(source, arguments);
    }
  }
  [[nodiscard]] Report tune(const ShapeSource& source, std::span<const Argument> arguments);
  void retune();
  bool take_over();

  [[nodiscard]] TuningMachine& machine_for(const Request& request) {
    return node_for(request).machine;
  }
  [[nodiscard]] Report report_of_no_threads() const;

 private:
  friend class hone::CheckedCall;

  /// A link in a list that only grows, so that it can be searched with no lock.
  struct Node {
    Node(KernelState& kernel, Modules& modules, const SizeClass& sizes);

    Node* next;
    TuningMachine machine;
    std::unique_ptr<AutoMachine> automatic;  ///< only in mode auto
  };

  [[nodiscard, gnu::always_inline]] bool takes_shortcut(const ShapeSource& source,
                                                        std::span<const Argument> arguments) {
    const Shortcut* const shortcut = shortcut_.load(std::memory_order_acquire);
    if (shortcut == nullptr || source.fixed() == nullptr ||
        !shortcut->launch(source.fixed()->data(), arguments)) {
      return false;
    }
    background_.tidy();
    return true;
  }
  void check_and_launch(const ShapeSource& source, std::span<const Argument> arguments);
  [[nodiscard]] Node& node_for(const Request& request);
  [[nodiscard]] TuningMachine::Dispatch dispatch(Node& node, const Request& request,
                                                 Trigger trigger);
  [[nodiscard]] Node* newest() const { return newest_.load(std::memory_order_acquire); }
  [[nodiscard]] Node* find_node(std::uint64_t context, const SizeClass& sizes) const;

  ProgramState& program_;
  Background& background_;
  std::atomic<const Shortcut*> shortcut_ = nullptr;  ///< the newest
  std::atomic<Node*> newest_ = nullptr;
  KernelSpec spec_;
  Constraints constraints_;
  ParameterValues baseline_parameters_;
  Signature signature_;
  Binder binder_;
  DefaultArguments defaults_{program_, spec_, signature_};
  ExactTypes exact_types_{program_, spec_, signature_};
  ClassQuota quota_;
  LibraryKernel tunable_{ref()};

  std::mutex mutex_;  ///< guards the rest
  bool was_retuned_ = false;
  std::deque<Node> nodes_;  ///< last, since the machines' jobs use the rest
};

}  // namespace detail
}  // namespace hone
