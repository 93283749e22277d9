#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "cuda/device.hpp"
#include "cuda/module.hpp"
#include "dispatch/variable_copy.hpp"

namespace hone {

/// One Program's modules in one context, and the globals that they share. Thread-safe; the
/// context must be current.
///
/// Every module has its own copy of each global. Values that the application sets go to all. Where
/// kernels write globals, all kernels share one module if they can: if not (templates, or different
/// pins), the written values move to whichever module is about to be launched.
class Modules {
 public:
  struct Loaded {
    Loaded(const Build& build, std::string identity) : module(build), key(std::move(identity)) {}

    cuda::Module module;
    std::string key;
    /// A graph may launch it at any time, so it must never be unloaded.
    std::atomic<bool> is_captured = false;
  };

  struct Entry {
    Loaded* loaded = nullptr;
    CUfunction function = nullptr;
  };

  explicit Modules(std::uint64_t context);
  Modules(const Modules&) = delete;
  Modules& operator=(const Modules&) = delete;
  ~Modules();

  [[nodiscard]] std::uint64_t context() const { return context_; }
  /// Whether a loaded kernel writes a global.
  [[nodiscard]] bool is_stateful() const { return is_stateful_; }

  /// The function is null for a build of no kernel.
  [[nodiscard]] Entry load(const Build& build, int carveout = -1);
  /// Whether load() would have nothing to load, and so nothing to wait for.
  [[nodiscard]] bool has(const Build& build, int carveout);

  /// The caller marks a module that a graph captures.
  [[nodiscard, gnu::always_inline]] CUresult launch(const Entry& entry, const Geometry& geometry,
                                                    CUstream stream, void** arguments,
                                                    void** extra = nullptr) {
    return is_stateful_.load(std::memory_order_acquire)
               ? launch_with_state(entry, geometry, stream, arguments, extra)
               : cuda::launch(cuda::driver(), entry.function, geometry, stream, arguments, extra);
  }

  /// As launch_in_side_context.
  [[nodiscard]] bool launch_aside(const Build& build, const Geometry& geometry, CUstream stream,
                                  void** arguments);

  [[nodiscard]] bool is_set(const std::string& name);
  /// By a loaded kernel.
  [[nodiscard]] bool is_written(const std::string& name);
  /// Null if no loaded module has it.
  [[nodiscard]] const Global* find_global(const std::string& name);
  void set_global(const std::string& name, const void* data, std::size_t bytes, CUstream stream);
  /// A loaded module must have it.
  void get_global(const std::string& name, void* data, std::size_t bytes, CUstream stream);

  /// What a fresh module needs to be as this Program is once the stream's work is done.
  [[nodiscard]] std::vector<GlobalValue> global_values(CUstream stream);

  /// Of what set_global() has been given for the variable, unless follow() has named another.
  [[nodiscard]] VariableCopy& copy_of(const std::string& name);
  /// For a variable that lies in none of these modules. It must come before the first copy_of().
  void follow(const std::string& name, std::shared_ptr<VariableCopy> copy);
  [[nodiscard]] SteadyBytes steady_bytes();

 private:
  /// A global that kernels write, and the module that has its value.
  struct State {
    Global global;
    Loaded* holder = nullptr;
  };

  [[nodiscard]] std::optional<Entry> find(const Build& build, const std::string& key);
  void adopt_state(Loaded& loaded);
  /// Whether the program has used no other stream for its globals, so that this one orders it all.
  [[nodiscard]] bool is_only_stream(CUstream stream);
  void hand_state_to(Loaded& loaded, CUstream stream);
  [[nodiscard]] CUresult launch_with_state(const Entry& entry, const Geometry& geometry,
                                           CUstream stream, void** arguments, void** extra);

  std::uint64_t context_;
  std::uint64_t number_;  ///< no other has had the same
  std::mutex mutex_;
  std::deque<Loaded> loaded_;
  std::vector<GlobalValue> set_values_;
  std::map<std::string, std::shared_ptr<VariableCopy>> copies_;
  std::vector<State> state_;
  /// The thread tells per-thread streams apart.
  std::optional<std::pair<CUstream, std::thread::id>> first_stream_;
  bool has_many_streams_ = false;
  bool has_queued_moves_ = false;
  std::atomic<bool> is_stateful_ = false;
};

}  // namespace hone
