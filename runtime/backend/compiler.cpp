#include "backend/compiler.hpp"

#include <unistd.h>

#include "backend/capacity.hpp"
#include "cache/keys.hpp"
#include "compile/fallback.hpp"
#include "compile/invocation.hpp"
#include "compile/precompiled.hpp"
#include "cuda/driver.hpp"
#include "model/codec.hpp"

namespace hone {
namespace {

std::string identity_of(const Source& source, const Recipe& recipe) {
  return source.hash + encode(recipe);
}

std::string kind_of(const Source& source, const Recipe& recipe) {
  return source.hash + front_end_key(recipe.options);
}

}  // namespace

Compiler::Compiler(CompileWorker::Setup setup, int jobs, const Cache& cache)
    : setup_(std::move(setup)), jobs_(jobs), cache_(cache) {}

Compiler::~Compiler() {
  if (pool_owner_ != getpid()) {
    (void)pool_.release();  // NOLINT(bugprone-unused-return-value): see pool()
  }
  pool_.reset();
}

CompilePool& Compiler::pool() {
  const std::lock_guard lock(mutex_);
  if (pool_owner_ != getpid()) {
    // After a fork the old pool's threads are gone, so it can be neither used nor destroyed.
    (void)pool_.release();  // NOLINT(bugprone-unused-return-value)
    // Not on the pool's threads: a caller that initialises a plugin holds the loader's lock.
    setup_.driver_version = cuda::driver_version();
    pool_ = std::make_unique<CompilePool>(setup_, jobs_ != 0 ? jobs_ : affordable_jobs());
    ptx_.clear();  // one of those threads may have been making an entry
    pool_owner_ = getpid();
  }
  return *pool_;
}

template <class Work>
auto Compiler::run(Work work, bool is_optional, std::string kind) {
  using Answer = std::invoke_result_t<Work, CompileWorker&>;
  auto task = std::make_shared<std::packaged_task<Answer(CompileWorker&)>>(work);
  auto future = task->get_future();
  pool().submit([task](CompileWorker& worker) { (*task)(worker); }, std::move(kind), true);
  if (is_optional) {
    return future;
  }
  // Only the thread that waits can load NVRTC here, since it may hold the loader's lock.
  return std::async(std::launch::deferred,
                    [this, work = std::move(work), future = std::move(future)]() mutable {
                      try {
                        return future.get();
                      } catch (const NoWorker&) {
                        CompileWorker here(setup_);
                        here.work_here();
                        return work(here);
                      }
                    });
}

Toolchain Compiler::toolchain() {
  return run([](CompileWorker& worker) { return worker.toolchain(); }).get();
}

Signature Compiler::describe(const Source& source, const Recipe& recipe, const std::string& arch,
                             const std::stop_token& cancel) {
  const std::string key = signature_key(source, recipe);
  {
    const std::lock_guard lock(mutex_);
    baselines_.insert(identity_of(source, recipe));
    if (adopted_.contains(key)) {
      return adopted_.at(key);
    }
  }
  if (auto known = cache_.find<Signature>(key);
      known && !(known->fallback && is_stale(*known->fallback))) {
    return std::move(*known);
  }
  // It may outlive this call, since a worker that is starting does not look for a cancel.
  const auto work = [source, recipe, arch, cancel](CompileWorker& worker) {
    return worker.describe({source, recipe, arch}, cancel);
  };
  auto job = run(work, cancel.stop_possible());
  if (!Patience{.cancel = cancel}.sees_ready(job)) {
    throw Declined::cancelled();
  }
  Signature signature = job.get();
  signature.source = signature.fallback && !signature.probe
                         ? for_nvcc(source, *signature.fallback).hash
                         : source.hash;
  cache_.keep(key, signature);
  return signature;
}

void Compiler::adopt(const std::string& key, const Signature& signature) {
  if (!cache_.find<Signature>(key)) {
    cache_.keep(key, signature);
  }
  const std::lock_guard lock(mutex_);
  adopted_.insert_or_assign(key, signature);
}

std::vector<std::string> Compiler::list_kernels(const Source& source, const Recipe& recipe,
                                                const std::string& arch) {
  return run([&](CompileWorker& worker) {
           return worker.list_kernels({source, recipe, arch});
         })
      .get();
}

std::future<Compiler::Output> Compiler::start(SharedSource source, Recipe recipe, std::string arch,
                                              std::stop_token cancel) {
  std::string kind = kind_of(*source, recipe);
  const bool is_optional = cancel.stop_possible();
  return run(
      [this, source = std::move(source), recipe = std::move(recipe), arch = std::move(arch),
       cancel = std::move(cancel)](CompileWorker& worker) {
        return build(worker, {*source, recipe, arch}, cancel);
      },
      is_optional, std::move(kind));
}

Build Compiler::assemble(const Assembly& assembly) {
  return run([&](CompileWorker& worker) { return worker.assemble(assembly, {}); }).get();
}

/// The first worker's, for good, so that a build in the cache needs no worker to start.
const Toolchain& Compiler::toolchain_of(CompileWorker& worker) {
  if (const std::lock_guard lock(mutex_); toolchain_) {
    return *toolchain_;
  }
  const Toolchain& loaded = worker.toolchain();
  const std::lock_guard lock(mutex_);
  return toolchain_ ? *toolchain_ : toolchain_.emplace(loaded);
}

Compiler::Output Compiler::build(CompileWorker& worker, const protocol::CompilerInput& input,
                                 const std::stop_token& cancel) {
  const std::string key = build_key(input.source, input.recipe, input.arch, toolchain_of(worker));
  if (auto known = cache_.find<Build>(key)) {
    return {std::make_shared<const Build>(std::move(*known)), false};
  }
  auto fresh = std::make_shared<const Build>(build_anew(worker, input, cancel));
  cache_.keep(key, *fresh);
  return {std::move(fresh), true};
}

Build Compiler::build_anew(CompileWorker& worker, const protocol::CompilerInput& input,
                           const std::stop_token& cancel) {
  if (input.source.nvcc) {
    return worker.compile(input, cancel);
  }
  if (is_baseline(input)) {
    return worker.compile_baseline(input, cancel);
  }
  return input.recipe.passes.empty() ? worker.compile(input, cancel)
                                     : build_through_ptx(worker, input, cancel);
}

bool Compiler::is_baseline(const protocol::CompilerInput& input) {
  const std::string identity = identity_of(input.source, input.recipe);
  const std::lock_guard lock(mutex_);
  return baselines_.contains(identity);
}

/// The PTX is a build of its own, for a compute_ target, and is cached as one.
Build Compiler::build_through_ptx(CompileWorker& worker, const protocol::CompilerInput& input,
                                  const std::stop_token& cancel) {
  const Toolchain& loaded = toolchain_of(worker);
  const Recipe recipe = ptx_recipe(input.recipe);
  const std::string target = ptx_target(loaded, input.arch);
  const SharedBuild ptx = ptx_.find_or_make(build_key(input.source, recipe, target, loaded), [&] {
    return build(worker, {input.source, recipe, target}, cancel).build;
  });
  return worker.assemble({std::string(as_text(ptx->image)), ptx->symbol, input.recipe.passes,
                          input.recipe.options, input.arch},
                         cancel);
}

struct PoolBuilder::Shared {
  SharedSource source;
  std::string arch;
  std::stop_source cancel;
  std::atomic<int> compiled = 0;
  std::mutex mutex;
  std::condition_variable arrival;
  std::deque<Built> done;
};

PoolBuilder::PoolBuilder(Compiler& compiler, SharedSource source, std::string arch,
                         std::stop_token cancel)
    : compiler_(compiler), cancel_(std::move(cancel)), shared_(std::make_shared<Shared>()) {
  shared_->source = std::move(source);
  shared_->arch = std::move(arch);
}

PoolBuilder::~PoolBuilder() { shared_->cancel.request_stop(); }

void PoolBuilder::submit(std::size_t ticket, const Recipe& recipe) {
  compiler_.pool().submit(
      [&compiler = compiler_, shared = shared_, ticket, recipe](CompileWorker& worker) {
        if (shared->cancel.stop_requested()) {
          return;
        }
        Built built{ticket};
        try {
          const auto output = compiler.build(worker, {*shared->source, recipe, shared->arch},
                                             shared->cancel.get_token());
          built.build = output.build;
          shared->compiled += output.was_compiled ? 1 : 0;
        } catch (const std::exception& error) {
          built.failure = error.what();
          built.is_unavailable = dynamic_cast<const UnavailableError*>(&error) != nullptr;
        }
        const std::lock_guard lock(shared->mutex);
        shared->done.push_back(std::move(built));
        shared->arrival.notify_one();
      },
      kind_of(*shared_->source, recipe), false);
}

std::optional<Built> PoolBuilder::next(double wait_seconds) {
  std::unique_lock lock(shared_->mutex);
  const Patience patience{deadline_in(Seconds(wait_seconds)), cancel_};
  while (shared_->done.empty() && !patience.is_over()) {
    shared_->arrival.wait_until(lock, std::min(patience.deadline, deadline_in(cancel_period)));
  }
  if (patience.is_cancelled()) {
    throw Declined::cancelled();
  }
  if (shared_->done.empty()) {
    return std::nullopt;
  }
  Built built = std::move(shared_->done.front());
  shared_->done.pop_front();
  return built;
}

int PoolBuilder::compiled() const { return shared_->compiled; }

}  // namespace hone
