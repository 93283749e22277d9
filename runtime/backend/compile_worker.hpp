#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "backend/worker.hpp"

namespace hone {

/// A worker with NVRTC loaded. It starts on first use, and again after one has been lost.
class CompileWorker {
 public:
  struct Paths {
    std::string worker;
    std::string nvrtc;
    std::string nvcc;
  };

  explicit CompileWorker(Paths paths) : paths_(std::move(paths)) {}
  CompileWorker(const CompileWorker&) = delete;
  CompileWorker& operator=(const CompileWorker&) = delete;
  ~CompileWorker() { stop(); }

  [[nodiscard]] const Toolchain& toolchain();

  /// These throw CompileError when the compiler crashes or is cancelled, too.
  [[nodiscard]] Signature describe(const protocol::CompilerInput& input);
  [[nodiscard]] std::vector<std::string> list_kernels(const protocol::CompilerInput& input);
  [[nodiscard]] Build compile(const protocol::CompilerInput& input,
                              const std::atomic<bool>* cancelled);

 private:
  template <class Request>
  typename Request::Reply run(const Request& request, const std::atomic<bool>* cancelled);

  void stop();

  Paths paths_;
  std::optional<Worker> worker_;
  Toolchain toolchain_;
  std::string scratch_;
};

}  // namespace hone
