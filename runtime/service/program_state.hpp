#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "compile/gather.hpp"
#include "dispatch/modules.hpp"
#include "hone/options.hpp"
#include "service/service_state.hpp"

namespace hone {

/// A kernel with all that was said of it in code and in the environment.
struct Subject {
  SharedSource source;
  Pinned pinned;
  double tolerance = 0;
  std::chrono::milliseconds budget{};
  std::int64_t delay = 0;
};

namespace detail {

class KernelState;

class ProgramState {
 public:
  ProgramState(std::shared_ptr<ServiceState> service, SourceOrigin origin, const Options& options);
  ProgramState(const ProgramState&) = delete;
  ProgramState& operator=(const ProgramState&) = delete;
  ~ProgramState();

  [[nodiscard]] ServiceState& service() const { return *service_; }

  /// The same one for the same name and options, so that to ask in a loop chooses only once.
  /// The options must have no user parameters or constraints.
  [[nodiscard]] KernelState& kernel(const std::string& name, const KernelOptions& options);

  /// An empty name gives the program as a whole.
  [[nodiscard]] Subject subject(const std::string& kernel, const KernelOptions& options) const;

  /// Needs no GPU, and leaves the driver alone unless the source compiles only for the one there.
  /// It may replace the subject's source, as ServiceState::describe does.
  [[nodiscard]] Signature describe(Subject& subject) const;

  [[nodiscard]] std::vector<std::string> list_kernels() const;

  [[nodiscard]] Modules& modules(std::uint64_t context);

  void set_global(const std::string& name, const void* data, std::size_t bytes, Stream stream);
  void get_global(const std::string& name, void* data, std::size_t bytes, Stream stream);

 private:
  using KernelKey =
      std::tuple<std::string, std::string, std::optional<double>,
                 std::optional<std::chrono::milliseconds>, std::optional<std::int64_t>>;

  struct KnownGlobal {
    std::uint64_t size = 0;
    Subject subject;
  };

  /// Throws unless there is such a global, of at least that size.
  const KnownGlobal& check_global(const std::string& name, const void* data, std::size_t bytes,
                                  Stream stream);

  std::shared_ptr<ServiceState> service_;
  SourceOrigin origin_;
  std::vector<FlagRule> rules_;
  std::optional<double> precision_;
  std::optional<std::chrono::milliseconds> budget_;
  std::vector<std::string> gathered_with_;
  SharedSource source_;

  mutable std::mutex mutex_;
  std::deque<Modules> modules_;
  std::map<KernelKey, std::unique_ptr<KernelState>> kernels_;
  /// Of all the signatures so far, each with a kernel whose options make the source have it.
  mutable std::map<std::string, KnownGlobal> globals_;
};

}  // namespace detail
}  // namespace hone
