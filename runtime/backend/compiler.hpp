#pragma once

#include <sys/types.h>

#include <atomic>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "backend/compile_pool.hpp"
#include "backend/ptx_memory.hpp"
#include "cache/cache.hpp"
#include "search/seams.hpp"

namespace hone {

using SharedSource = std::shared_ptr<const Source>;

/// The compile workers, behind the cache. Thread-safe.
class Compiler {
 public:
  struct Output {
    SharedBuild build;
    bool was_compiled = false;  ///< or else it came from the cache
  };

  /// `jobs` 0 means as many as the machine allows.
  Compiler(CompileWorker::Setup setup, int jobs, const Cache& cache);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  [[nodiscard]] std::size_t jobs() { return pool().size(); }
  void start_workers() { pool().fill(); }
  [[nodiscard]] Toolchain toolchain();

  /// A signature that the cache has needs no worker.
  [[nodiscard]] Signature describe(const Source& source, const Recipe& recipe,
                                   const std::string& arch, const std::stop_token& cancel = {});

  /// Takes a signature from another process. It holds even where the cache cannot be written.
  void adopt(const std::string& key, const Signature& signature);

  [[nodiscard]] std::vector<std::string> list_kernels(const Source& source, const Recipe& recipe,
                                                      const std::string& arch);

  /// A stop request ends the compile. One that can be stopped is one that the application can do
  /// without, and never runs in its process. The future of any other is deferred.
  [[nodiscard]] std::future<Output> start(SharedSource source, Recipe recipe, std::string arch,
                                          std::stop_token cancel = {});

  /// Waits for it, and leaves the cache alone.
  [[nodiscard]] Build assemble(const Assembly& assembly);

 private:
  friend class PoolBuilder;

  CompilePool& pool();
  template <class Work>
  auto run(Work work, bool is_optional = false, std::string kind = {});
  Output build(CompileWorker& worker, const protocol::CompilerInput& input,
               const std::stop_token& cancel);
  Build build_anew(CompileWorker& worker, const protocol::CompilerInput& input,
                   const std::stop_token& cancel);
  [[nodiscard]] bool is_baseline(const protocol::CompilerInput& input);
  Build build_through_ptx(CompileWorker& worker, const protocol::CompilerInput& input,
                          const std::stop_token& cancel);
  const Toolchain& toolchain_of(CompileWorker& worker);

  CompileWorker::Setup setup_;
  int jobs_;
  const Cache& cache_;
  std::mutex mutex_;
  std::optional<Toolchain> toolchain_;
  std::map<std::string, Signature> adopted_;
  /// The sources and recipes that were described. A crash on any other costs only a variant.
  std::set<std::string> baselines_;
  PtxMemory ptx_;
  pid_t pool_owner_ = 0;
  std::unique_ptr<CompilePool> pool_;
};

/// One tuning's compiles. Those that have not ended when it does are cancelled.
class PoolBuilder final : public Builder {
 public:
  /// Once a stop is requested, next() throws Declined.
  PoolBuilder(Compiler& compiler, SharedSource source, std::string arch, std::stop_token cancel);
  PoolBuilder(const PoolBuilder&) = delete;
  PoolBuilder& operator=(const PoolBuilder&) = delete;
  ~PoolBuilder() override;

  [[nodiscard]] std::size_t capacity() const override { return compiler_.jobs(); }
  void submit(std::size_t ticket, const Recipe& recipe) override;
  std::optional<Built> next(double wait_seconds) override;

  /// How many the cache did not have.
  [[nodiscard]] int compiled() const;

 private:
  struct Shared;

  Compiler& compiler_;
  std::stop_token cancel_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace hone
