#include "interpose/interposer.hpp"

#include <cstdio>

#include "interpose/recent_launches.hpp"
#include "interpose/site.hpp"
#include "interpose/variables.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// These are never destroyed, since static objects may launch until the very end.

Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

constinit RecentLaunches recent;
std::atomic<Engine*> started_engine = nullptr;

Engine* start_engine() noexcept {
  try {
    (void)cuda::driver();
  } catch (const std::exception&) {
    return nullptr;  // the runtime will tell the program
  }
  try {
    auto* const engine = new Engine({.mode = Mode::automatic});
    if (engine->names_compiler_options()) {
      engine->log().warning(
          "HONE_FLAGS has options for the compiler, which are ignored: give those to hone nvcc");
    }
    started_engine = engine;
    engine->warn_at_exit();
    return engine;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "hone: the program runs untuned: %s\n", error.what());
    return nullptr;
  }
}

[[gnu::noinline]] Site* add_site(Engine& engine, RegisteredKernel& kernel, std::uint64_t context,
                                 int kind) noexcept {
  try {
    // Loading the kernel may wait for the GPU, so no lock is held. Of two that race, one is lost.
    Site* first = kernel.sites.load();
    Site* const site = Site::make(engine, kernel, context, kind, first);
    if (site == nullptr || !kernel.sites.compare_exchange_strong(first, site)) {
      return nullptr;
    }
    recent.forget();
    return site;
  } catch (const std::exception& error) {
    engine.log().debug(cat(kernel.symbol, " runs untuned: ", error.what()));
    return nullptr;
  }
}

/// The program cannot catch hone's errors, and may not look at the runtime's.
[[noreturn]] void stop_for_miss(const Engine& engine, const MissError& miss) {
  engine.log().write(LogLevel::error, miss.what());
  (void)std::fflush(nullptr);
  _exit(1);
}

[[gnu::noinline]] int launch_at(Site& site, Site::Node* node, const HoneLaunch& launch) {
  try {
    return site.launch(launch, node);
  } catch (const MissError& miss) {
    stop_for_miss(*started_engine, miss);
  }
}

[[gnu::noinline]] int find_and_launch(const HoneLaunch& launch) {
  const std::uint64_t generation = recent.generation();
  RegisteredKernel* const kernel = registry().find(launch.kernel);
  if (kernel == nullptr) {
    return launch.plain(&launch);
  }
  static Engine* const engine = start_engine();
  // With none, it is for the runtime to start one.
  const auto context = engine != nullptr ? cuda::current_context() : std::nullopt;
  if (!context) {
    return launch.plain(&launch);
  }
  Site* const first = kernel->sites.load(std::memory_order_acquire);
  Site* site = first;
  while (site != nullptr && !site->serves(*context, launch.kind)) {
    site = site->next();
  }
  site = site != nullptr ? site : add_site(*engine, *kernel, *context, launch.kind);
  if (site == nullptr) {
    return launch.plain(&launch);
  }
  Site::Node* const node = site->find(class_key(launch));
  if (node != nullptr && site == first && site->next() == nullptr) {
    recent.note(launch, *node, generation);
  }
  return launch_at(*site, node, launch);
}

// Flattened, it loses the tests for what such a launch never has, such as attributes.
[[gnu::hot, gnu::flatten]] int interposed_launch(const HoneLaunch* launch) {
  if (Site::Node* const node = recent.find(*launch)) {
    // A second context shows itself at the next visit, and until then is counted with the first.
    if (node->machine.lets_pass(static_cast<CUstream>(launch->stream))) {
      return launch->plain(launch);
    }
    if (const auto context = cuda::current_context();
        context && node->site.serves(*context, launch->kind)) {
      return node->site.launch_at_once(*launch, *node) ? 0 : launch_at(node->site, node, *launch);
    }
  }
  return find_and_launch(*launch);
}

void add_kernel(const HoneUnit* unit, const void* host_function, const char* symbol,
                const void* fatbin) {
  registry().add_kernel(unit, host_function, symbol, fatbin);
  recent.forget();
}

void add_handle(const void* handle, const void* host_function) {
  // A program may ask for the same handle before each launch.
  if (registry().find(handle) != registry().find(host_function)) {
    registry().add_handle(handle, host_function);
    recent.forget();
  }
}

void remove_unit(const HoneUnit* unit) {
  registry().remove_unit(unit);
  recent.forget();
}

void note_attributes_changed(const void* key) {
  const RegisteredKernel* const kernel = registry().find(key);
  for (Site* site = kernel != nullptr ? kernel->sites.load() : nullptr; site != nullptr;
       site = site->next()) {
    site->note_attributes_changed();
  }
}

int release_trial_memory() {
  Engine* const engine = started_engine;
  return engine != nullptr && engine->autopilot().release_memory() ? 1 : 0;
}

void prepare_for_reset() {
  if (Engine* const engine = started_engine) {
    engine->autopilot().leave_context();
  }
  forget_variables_of_context();
}

}  // namespace

const HoneInterposer& interposer() {
  static constexpr HoneInterposer functions{.add_kernel = add_kernel,
                                            .add_handle = add_handle,
                                            .remove_unit = remove_unit,
                                            .launch = interposed_launch,
                                            .attributes_changed = note_attributes_changed,
                                            .release_memory = release_trial_memory,
                                            .before_reset = prepare_for_reset,
                                            .variable_written = note_variable_written};
  return functions;
}

}  // namespace hone
