#include "tuning/engine.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "backend/capacity.hpp"
#include "cache/miss.hpp"
#include "compile/fallback.hpp"
#include "source/gather.hpp"
#include "support/text.hpp"

namespace hone::detail {
namespace {

/// In mode auto the cores are the application's, and compiles on its siblings would slow it too.
int compile_jobs(const Settings& settings) {
  return settings.jobs == 0 && settings.mode == Mode::automatic ? (affordable_jobs() + 3) / 4
                                                                : settings.jobs;
}

}  // namespace

Engine::Engine(Settings settings)
    : configuration_(configure(std::move(settings))),
      code_rules_(parse_flags(configuration_.code_flags, "Settings::flags")),
      variable_rules_(parse_flags(configuration_.variable_flags, "HONE_FLAGS")),
      log_(configuration_.settings),
      cache_(configuration_.settings.cache_dirs, log_, configuration_.settings.cache_size),
      compiler_({worker_path(configuration_.settings.worker), configuration_.settings.nvrtc,
                 configuration_.settings.nvcc, configuration_.settings.compile_memory},
                compile_jobs(configuration_.settings), cache_) {
  for (const std::string& warning : configuration_.warnings) {
    log_.warning(warning);
  }
}

Pinned Engine::pin(const std::string& kernel, const Pins& in_code) {
  const Pins variable = pins_for(variable_rules_, kernel);
  Pinned pinned{kernel, pins_for(code_rules_, kernel), variable.options};
  pinned.pins.add(in_code);
  pinned.pins.add(variable);
  if (!kernel.empty()) {
    if (!pinned.pins.dropped.empty()) {
      log_.debug(
          cat(kernel, ": left out, as only nvcc needs them: ", join(pinned.pins.dropped, " ")));
    }
    const std::lock_guard lock(mutex_);
    kernels_seen_.insert(kernel);
  }
  return pinned;
}

Signature Engine::describe(SharedSource& source, const Recipe& recipe, const std::string& arch) {
  Signature signature = compiler_.describe(*source, recipe, arch);
  if (signature.fallback && !signature.probe) {
    source = std::make_shared<const Source>(for_nvcc(*source, *signature.fallback));
    const std::lock_guard lock(mutex_);
    if (sources_for_nvcc_.insert(source->hash).second) {
      log_.write(LogLevel::info, cat(source->path(), " is compiled with nvcc, since NVRTC says: ",
                                     signature.fallback->reason));
    }
  }
  if (!signature.ambiguity.empty()) {
    throw AmbiguousName(signature.ambiguity);
  }
  return signature;
}

void Engine::report_miss(const std::string& kernel, const KeyParts& wanted) const {
  hone::report_miss(cache_, settings().cache_dirs, kernel, wanted);
}

Autopilot& Engine::autopilot() {
  const std::lock_guard lock(mutex_);
  return autopilot_ ? *autopilot_ : autopilot_.emplace(*this);
}

bool Engine::names_compiler_options() const {
  return std::ranges::any_of(variable_rules_,
                             [](const FlagRule& rule) { return !rule.pins.options.empty(); });
}

void Engine::warn_at_exit() {
  static const pid_t owner = getpid();
  const auto warn = [](int /*status*/, void* engine) {
    if (getpid() == owner) {
      static_cast<Engine*>(engine)->warn_of_unused_patterns();
    }
  };
  (void)on_exit(warn, this);
}

void Engine::warn_of_unused_patterns() {
  const std::lock_guard lock(mutex_);
  const std::vector<std::string> kernels(kernels_seen_.begin(), kernels_seen_.end());
  kernels_seen_.clear();
  for (const auto* rules : {&code_rules_, &variable_rules_}) {
    for (const FlagRule& rule : *rules) {
      if (!kernels.empty() && std::ranges::none_of(kernels, [&](const std::string& name) {
            return rule.matches(name);
          })) {
        log_.warning(cat(rules == &code_rules_ ? "Settings::flags" : "HONE_FLAGS",
                         ": the pattern '", rule.pattern, "' matched none of ",
                         join(kernels, ", ")));
      }
    }
  }
}

std::chrono::milliseconds Engine::affordable(std::chrono::milliseconds budget) const {
  const Seconds total =
      settings().total_budget.count() != 0
          ? Seconds(settings().total_budget)
          : std::max(Seconds(600), 60 * Seconds(std::max(budget, settings().budget)));
  const Seconds left =
      std::max<Seconds>(total - std::chrono::milliseconds(spent_ms_.load()), Seconds(0));
  return settings().total_budget == exhaustive || left >= Seconds(budget)
             ? budget
             : std::chrono::duration_cast<std::chrono::milliseconds>(left);
}

void Engine::log_choice(LogLevel level, const Report& report) const {
  if (log_.enabled(LogLevel::debug) && report.outcome == Outcome::tuned) {
    log_.debug(cat("the trials of ", report.kernel, ":\n", trim(to_table(report))));
  }
  if (log_.enabled(level)) {
    log_.write(level, to_string(report), &report, logs_trials() ? to_json(report) : "");
  }
}

void Engine::show_progress(const std::string& kernel, std::size_t done, std::size_t total) const {
  if (settings().on_progress) {
    settings().on_progress({kernel, done, total});
  }
}

}  // namespace hone::detail
