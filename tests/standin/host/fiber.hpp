#pragma once

#include <array>

namespace standin {

/// A stack of its own, for a function that never returns. Switching makes no system call, unlike
/// swapcontext, which matters with a switch for each thread at each barrier.
class Fiber {
 public:
  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Runs the fiber until it calls suspend(). The first call starts `body`.
  void resume(void (*body)());
  void suspend();
  /// Drops whatever the fiber was doing, without unwinding.
  void reset() { started_ = false; }

 private:
  using JumpBuffer = std::array<void*, 5>;

  void start(void (*body)());

  JumpBuffer own_{};
  JumpBuffer caller_{};
  void* stack_ = nullptr;
  bool started_ = false;
};

}  // namespace standin
