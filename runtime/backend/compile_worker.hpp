#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "backend/worker.hpp"
#include "worker/handlers.hpp"

namespace hone {

/// A worker with NVRTC loaded. It starts on first use, and again after one has been lost. Where
/// none can start, this process compiles what the baseline needs.
class CompileWorker {
 public:
  struct Setup {
    std::string worker;
    std::string nvrtc;
    std::string nvcc;
    std::uint64_t max_bytes = 0;
    int driver_version = 0;
  };

  explicit CompileWorker(Setup setup) : setup_(std::move(setup)) {}
  CompileWorker(const CompileWorker&) = delete;
  CompileWorker& operator=(const CompileWorker&) = delete;
  ~CompileWorker() { stop(); }

  /// A failure is left for the first use to report.
  void start_ahead() noexcept;
  [[nodiscard]] const Toolchain& toolchain();

  /// These throw CompileError when the compiler crashes or is cancelled, too. A compile that can be
  /// cancelled is one that the application can do without, and never runs in its process.
  [[nodiscard]] Signature describe(const protocol::CompilerInput& input,
                                   const std::stop_token& cancel);
  [[nodiscard]] std::vector<std::string> list_kernels(const protocol::CompilerInput& input);
  [[nodiscard]] Build compile(const protocol::CompilerInput& input, const std::stop_token& cancel);
  /// With nvcc, if NVRTC crashes.
  [[nodiscard]] Build compile_baseline(const protocol::CompilerInput& input,
                                       const std::stop_token& cancel);
  [[nodiscard]] Build assemble(const Assembly& input, const std::stop_token& cancel);

 private:
  template <class Request>
  typename Request::Reply run(const Request& request, const std::stop_token& cancel);
  /// A worker turns to nvcc by itself if NVRTC refuses a source, but cannot if NVRTC crashes.
  template <class Request>
  typename Request::Reply run_either(const protocol::CompilerInput& input,
                                     const std::stop_token& cancel);

  template <class Request>
  typename Request::Reply run_here(const Request& request);
  void start();
  void stop();

  Setup setup_;
  std::optional<Worker> worker_;
  Toolchain toolchain_;
  std::string scratch_;
  std::optional<Handlers> here_;
  std::string obstacle_;  ///< why no worker could start
};

}  // namespace hone
