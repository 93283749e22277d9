#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "backend/compiler.hpp"
#include "cache/cache.hpp"
#include "space/space.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"
#include "tuning/auto/autopilot.hpp"
#include "tuning/steps/background.hpp"

namespace hone::detail {

/// A kernel's name fits a template or several overloads.
class AmbiguousName : public CompileError {
 public:
  using CompileError::CompileError;
};

/// What all kernels of one Service share: its settings, log, cache, compilers and time to tune.
class Engine {
 public:
  explicit Engine(Settings settings);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { warn_of_unused_patterns(); }

  /// Lays the Service's flags under a kernel's own, and HONE_FLAGS over them. An empty name gets
  /// what holds for every kernel.
  [[nodiscard]] Pinned pin(const std::string& kernel, const Pins& in_code);

  /// Replaces a source that turns out to need nvcc with one that says so, and logs that.
  [[nodiscard]] Signature describe(SharedSource& source, const Recipe& recipe,
                                   const std::string& arch);

  /// Whether HONE_FLAGS has anything but axes.
  [[nodiscard]] bool names_compiler_options() const;

  /// For one that is never destroyed: has the process's exit give the destructor's warnings.
  void warn_at_exit();

  /// As much of a tuning's budget as the total budget has left.
  [[nodiscard]] std::chrono::milliseconds affordable(std::chrono::milliseconds budget) const;
  void spend(Seconds time) {
    spent_ms_ += std::chrono::ceil<std::chrono::milliseconds>(time).count();
  }

  /// Whether the mode lets a miss be tuned.
  [[nodiscard]] bool may_tune() const {
    const Mode mode = settings().mode;
    return mode != Mode::cached && mode != Mode::baseline && mode != Mode::require;
  }
  [[noreturn]] void report_miss(const std::string& kernel, const KeyParts& wanted) const;

  [[nodiscard]] bool logs_trials() const {
    return settings().log_sink || settings().log_format == LogFormat::json;
  }
  void log_choice(LogLevel level, const Report& report) const;
  void show_progress(const std::string& kernel, std::size_t done, std::size_t total) const;

  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const Settings& settings() const { return configuration_.settings; }
  [[nodiscard]] const Log& log() const { return log_; }
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] Compiler& compiler() { return compiler_; }
  [[nodiscard]] Background& background() { return background_; }
  /// It is made at the first call.
  [[nodiscard]] Autopilot& autopilot();

 private:
  /// Only the end can tell that no kernel will match.
  void warn_of_unused_patterns();
  Configuration configuration_;
  std::vector<FlagRule> code_rules_;
  std::vector<FlagRule> variable_rules_;
  Log log_;
  Cache cache_;
  Compiler compiler_;
  Background background_;
  std::atomic<std::int64_t> spent_ms_ = 0;
  std::mutex mutex_;
  std::set<std::string> kernels_seen_;
  std::set<std::string> sources_for_nvcc_;
  std::optional<Autopilot> autopilot_;  ///< last, since its end uses the rest
};

}  // namespace hone::detail

namespace hone {
using detail::Engine;
}
