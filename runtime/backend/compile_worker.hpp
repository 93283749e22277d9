#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "backend/worker.hpp"
#include "hone/error.hpp"
#include "worker/handlers.hpp"

namespace hone {

/// It says why no worker can start.
class NoWorker : public CompileError {
 public:
  using CompileError::CompileError;
};

/// A worker with NVRTC loaded. It starts on first use, and again after one has been lost. Where
/// none can start, each use throws NoWorker.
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
  /// Has the calling thread do the work of this and later calls, with no worker.
  void work_here();
  [[nodiscard]] const Toolchain& toolchain();

  /// These throw CompileError when the compiler crashes or is cancelled, too.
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
  [[nodiscard]] protocol::LoadCompiler fresh_load_request();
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
