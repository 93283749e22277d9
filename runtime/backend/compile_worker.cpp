#include "backend/compile_worker.hpp"

#include <algorithm>
#include <type_traits>

#include "compile/fallback.hpp"
#include "support/io/scratch.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr Seconds load_limit{120};
constexpr Seconds compile_limit{600};
// A worker may be killed through no fault of its source, and the baseline must compile all the
// same.
constexpr int attempts = 3;

/// NVRTC keeps these for all later compiles in the process.
bool is_sticky(const std::string& option) {
  return option.ends_with("-restrict") || option.starts_with("-Ofc") ||
         option.starts_with("--Ofast-compile");
}

/// The compiler took its worker down at every attempt.
class Crash : public CompileError {
 public:
  using CompileError::CompileError;
};

/// What a request asks of which compiler.
struct CompileJob {
  const char* compiler;
  std::string path;
  const std::vector<std::string>& options;
};

CompileJob job_of(const protocol::CompilerInput& input) {
  return {input.source.needs_nvcc ? "nvcc" : "NVRTC", input.source.path(), input.recipe.options};
}

CompileJob job_of(const Assembly& input) {
  return {"ptxas", "the PTX of " + input.symbol, input.options};
}

}  // namespace

void CompileWorker::stop() {
  worker_.reset();
  remove_scratch(scratch_);
}

template <class Request>
typename Request::Reply CompileWorker::run_here(const Request& request) {
  static auto* const mutex = new std::mutex;  // a process compiles one source at a time
  const std::lock_guard lock(*mutex);
  return decode<typename Request::Reply>(
      here_->answer({static_cast<std::uint32_t>(Request::kind), encode(request)}));
}

protocol::LoadCompiler CompileWorker::fresh_load_request() {
  stop();
  scratch_ = fresh_scratch_path();
  return {setup_.nvrtc, setup_.driver_version, setup_.nvcc, scratch_, setup_.max_bytes};
}

void CompileWorker::work_here() {
  protocol::LoadCompiler request = fresh_load_request();
  request.may_precompile = false;
  here_.emplace();
  toolchain_ = run_here(request);
}

void CompileWorker::start() {
  for (int attempt = 1;; ++attempt) {
    const protocol::LoadCompiler request = fresh_load_request();
    try {
      worker_.emplace(setup_.worker, "compile").greet({});
    } catch (const UnavailableError& error) {
      if (dynamic_cast<const DiedAtStart*>(&error) != nullptr && attempt < attempts) {
        continue;
      }
      stop();
      obstacle_ = error.what();
      return;
    }
    try {
      toolchain_ = worker_->ask(request, {deadline_in(load_limit)});
      return;
    } catch (const UnavailableError&) {
      stop();
      throw;
    } catch (const Error& error) {
      if (attempt == attempts) {
        stop();
        throw UnavailableError(cat("no NVRTC: while it was being loaded, ", error.what()));
      }
    }
  }
}

void CompileWorker::start_ahead() noexcept {
  try {
    start();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

const Toolchain& CompileWorker::toolchain() {
  if (!here_ && obstacle_.empty() && (!worker_ || worker_->is_gone())) {
    start();
  }
  return obstacle_.empty() ? toolchain_ : throw NoWorker(obstacle_);
}

template <class Request>
typename Request::Reply CompileWorker::run(const Request& request, const std::stop_token& cancel) {
  if (here_) {
    return run_here(request);
  }
  const auto [compiler, path, options] = job_of(request.input);
  const bool spoils_worker = std::ranges::any_of(options, is_sticky);
  for (int attempt = 1;; ++attempt) {
    (void)toolchain();
    try {
      auto reply = worker_->ask(request, {deadline_in(compile_limit), cancel});
      if (spoils_worker) {
        stop();
      }
      return reply;
    } catch (const ipc::Disconnected& loss) {
      stop();
      if (attempt == attempts) {
        throw Crash(cat(compiler, " crashed on ", path, ": ", loss.what()));
      }
    } catch (const ipc::TimedOut&) {
      stop();
      throw CompileError(cat(compiler, " did not finish ", path, " in time"));
    } catch (const Error&) {
      if (spoils_worker) {
        stop();
      }
      throw;
    }
  }
}

template <class Request>
typename Request::Reply CompileWorker::run_either(const protocol::CompilerInput& input,
                                                  const std::stop_token& cancel) {
  std::string crash;
  try {
    return run(Request{input}, cancel);
  } catch (const Crash& error) {
    // NVRTC has already read a probe's source without crashing.
    if (input.source.needs_nvcc || !input.recipe.probe.empty()) {
      throw;
    }
    crash = error.what();
  }
  if (toolchain_.nvcc.empty()) {
    throw CompileError(crash + nvcc_hint);
  }
  try {
    auto reply = run(Request{{for_nvcc(input.source, {}), input.recipe, input.arch}}, cancel);
    if constexpr (std::is_same_v<Request, protocol::Describe>) {
      reply.fallback.value().reason = crash;
    }
    return reply;
  } catch (const CompileError& error) {
    throw CompileError(cat(crash, "\nWith nvcc too, ", error.what()));
  }
}

Signature CompileWorker::describe(const protocol::CompilerInput& input,
                                  const std::stop_token& cancel) {
  return run_either<protocol::Describe>(input, cancel);
}

std::vector<std::string> CompileWorker::list_kernels(const protocol::CompilerInput& input) {
  return run_either<protocol::ListKernels>(input, {});
}

Build CompileWorker::compile(const protocol::CompilerInput& input, const std::stop_token& cancel) {
  return run(protocol::Compile{input}, cancel);
}

Build CompileWorker::compile_baseline(const protocol::CompilerInput& input,
                                      const std::stop_token& cancel) {
  return run_either<protocol::Compile>(input, cancel);
}

Build CompileWorker::assemble(const Assembly& input, const std::stop_token& cancel) {
  return run(protocol::Assemble{input}, cancel);
}

}  // namespace hone
