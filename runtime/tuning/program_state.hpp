#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "dispatch/modules.hpp"
#include "hone/options.hpp"
#include "source/gather.hpp"
#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone::detail {

class KernelFamily;

class ProgramState {
 public:
  ProgramState(std::shared_ptr<Engine> engine, SourceOrigin origin, const Options& options);
  ProgramState(const ProgramState&) = delete;
  ProgramState& operator=(const ProgramState&) = delete;
  ~ProgramState();

  [[nodiscard]] Engine& engine() const { return *engine_; }

  /// The same one for the same name and options, so that to ask in a loop chooses only once.
  /// The options must have no user parameters or constraints.
  [[nodiscard]] KernelFamily& kernel(const std::string& name, const KernelOptions& options);

  /// An empty name gives the program as a whole.
  [[nodiscard]] KernelSpec spec(const std::string& kernel, const KernelOptions& options) const;

  /// Needs no GPU, and leaves the driver alone unless the source compiles only for the one there.
  /// It may replace the spec's source, as Engine::describe does.
  [[nodiscard]] Signature describe(KernelSpec& spec) const;

  /// Of a spec that describe() has seen.
  [[nodiscard]] ProbeResult probe(const KernelSpec& spec, const Recipe& recipe) const;
  /// Of a launch that need not compile. Nothing if it does not, which is cached too, or if there
  /// is no compiler to ask.
  [[nodiscard]] std::optional<ProbeResult> try_probe(const KernelSpec& spec,
                                                     const Recipe& recipe) const;

  [[nodiscard]] std::vector<std::string> list_kernels() const;

  [[nodiscard]] Modules& modules(std::uint64_t context);

  void set_global(const std::string& name, const void* data, std::size_t bytes, Stream stream);
  void get_global(const std::string& name, void* data, std::size_t bytes, Stream stream);

 private:
  using KernelKey =
      std::tuple<std::string, std::string, std::optional<double>,
                 std::optional<std::chrono::milliseconds>, std::optional<std::int64_t>>;

  struct KnownGlobal {
    std::string name;  ///< as modules have it
    std::uint64_t size = 0;
    KernelSpec spec;
  };

  [[nodiscard]] SharedSource gather(const std::vector<std::string>& options) const;
  /// Throws CompileError unless C++ takes the name for one of the globals.
  [[nodiscard]] const KnownGlobal& find_global(const std::string& name);
  /// Throws unless there is such a global, of at least that size.
  const KnownGlobal& check_global(const std::string& name, const void* data, std::size_t bytes,
                                  Stream stream);

  std::shared_ptr<Engine> engine_;
  SourceOrigin origin_;
  std::vector<SourceOrigin> linked_;
  std::vector<FlagRule> rules_;
  std::optional<double> precision_;
  std::optional<std::chrono::milliseconds> budget_;
  std::vector<std::string> gathered_with_;
  SharedSource source_;

  mutable std::mutex mutex_;
  std::deque<Modules> modules_;
  std::map<KernelKey, std::unique_ptr<KernelFamily>> kernels_;
  /// Of all the signatures so far, each with a kernel whose options make the source have it.
  mutable std::map<std::string, KnownGlobal> globals_;
};

}  // namespace hone::detail
