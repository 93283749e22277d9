#include "backend/compile_worker.hpp"

#include <algorithm>

#include "cuda/driver.hpp"
#include "support/scratch.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr Seconds load_limit{120};
constexpr Seconds compile_limit{600};

/// NVRTC keeps these for all later compiles in the process.
bool is_sticky(const std::string& option) {
  return option.ends_with("-restrict") || option.starts_with("-Ofc") ||
         option.starts_with("--Ofast-compile");
}

}  // namespace

void CompileWorker::stop() {
  worker_.reset();
  remove_scratch(scratch_);
}

const Toolchain& CompileWorker::toolchain() {
  if (worker_ && !worker_->is_gone()) {
    return toolchain_;
  }
  try {
    stop();
    scratch_ = fresh_scratch_path();
    worker_.emplace(paths_.worker, "compile");
    toolchain_ = worker_->ask(
        protocol::LoadCompiler{paths_.nvrtc, cuda::driver_version(), paths_.nvcc, scratch_},
        {deadline_in(load_limit)});
    return toolchain_;
  } catch (const UnavailableError&) {
    stop();
    throw;
  } catch (const Error& error) {
    stop();
    throw UnavailableError(cat("no NVRTC: while it was being loaded, ", error.what()));
  }
}

template <class Request>
typename Request::Reply CompileWorker::run(const Request& request,
                                           const std::atomic<bool>* cancelled) {
  const std::string& path = request.input.source.path();
  const char* compiler = request.input.source.needs_nvcc ? "nvcc" : "NVRTC";
  const bool spoils_worker = std::ranges::any_of(request.input.recipe.options, is_sticky);
  // A worker that has been idle may have been killed meanwhile, through no fault of this source.
  for (bool may_retry = worker_.has_value();; may_retry = false) {
    (void)toolchain();
    try {
      auto reply = worker_->ask(request, {deadline_in(compile_limit), cancelled});
      if (spoils_worker) {
        stop();
      }
      return reply;
    } catch (const ipc::Disconnected& loss) {
      stop();
      if (!may_retry) {
        throw CompileError(cat(compiler, " crashed on ", path, ": ", loss.what()));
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

Signature CompileWorker::describe(const protocol::CompilerInput& input) {
  return run(protocol::Describe{input}, nullptr);
}

std::vector<std::string> CompileWorker::list_kernels(const protocol::CompilerInput& input) {
  return run(protocol::ListKernels{input}, nullptr);
}

Build CompileWorker::compile(const protocol::CompilerInput& input,
                             const std::atomic<bool>* cancelled) {
  return run(protocol::Compile{input}, cancelled);
}

}  // namespace hone
