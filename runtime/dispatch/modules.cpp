#include "dispatch/modules.hpp"

#include <algorithm>

#include "dispatch/side_context.hpp"
#include "hone/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// The carve-out belongs to the function, so each needs a module of its own.
std::string key_of(const Build& build, int carveout) {
  return cat(build.is_stateful() ? build.module : hash_of(as_text(build.image)), " ", carveout);
}

std::atomic<std::uint64_t> modules_made = 0;

}  // namespace

Modules::Modules(std::uint64_t context) : context_(context), number_(++modules_made) {}

Modules::~Modules() {
  // Any other context may have been destroyed, and then its handles must not be touched.
  const bool is_current = cuda::current_context() == context_;
  for (Loaded& loaded : loaded_) {
    if (!is_current || loaded.is_captured) {
      loaded.module.abandon();
    }
  }
  if (is_current) {
    const cuda::RelaxedCapture relaxed;
    loaded_.clear();
  }
}

std::optional<Modules::Entry> Modules::find(const Build& build, const std::string& key) {
  for (Loaded& loaded : loaded_) {
    if (loaded.key == key) {
      CUfunction function =
          build.symbol.empty() ? nullptr : loaded.module.find_function(build.symbol);
      if (function != nullptr || build.symbol.empty()) {
        return Entry{&loaded, function};
      }
    }
  }
  return std::nullopt;
}

bool Modules::has(const Build& build, int carveout) {
  const std::lock_guard lock(mutex_);
  return find(build, key_of(build, carveout)).has_value();
}

Modules::Entry Modules::load(const Build& build, int carveout) {
  const std::string key = key_of(build, carveout);
  const std::lock_guard lock(mutex_);
  if (const auto known = find(build, key)) {
    return *known;
  }
  const auto escaping = std::ranges::find_if(build.globals, &Global::escapes);
  if (escaping != build.globals.end() &&
      std::ranges::count(state_, escaping->name, [](const State& s) { return s.global.name; }) !=
          0) {
    throw CompileError(cat("the program stores the address of ", escaping->name,
                           ", so all its kernels must be in one module. Give them all the same "
                           "flags, and instantiate its template kernels in the source"));
  }
  Loaded& loaded = loaded_.emplace_back(build, key);
  end_side_contexts(context_);  // the load has waited for their work
  try {
    if (!set_values_.empty()) {
      // The launch's own stream may be capturing, and other streams may launch this module next.
      const cuda::OwnedStream stream = cuda::make_stream();
      loaded.module.set_globals(set_values_, stream.get());
      cuda::synchronize(stream.get());
    }
    CUfunction function = build.symbol.empty() ? nullptr : loaded.module.function(build.symbol);
    if (carveout >= 0) {
      cuda::set_carveout(function, carveout);
    }
    adopt_state(loaded);
    return {&loaded, function};
  } catch (const Error&) {
    loaded_.pop_back();
    throw;
  }
}

bool Modules::launch_aside(const Build& build, const Geometry& geometry, CUstream stream,
                           void** arguments) {
  const std::lock_guard lock(mutex_);
  return launch_in_side_context(context_, cat(number_, ' ', key_of(build, -1)), build, set_values_,
                                geometry, stream, arguments);
}

bool Modules::is_set(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return std::ranges::count(set_values_, name, &GlobalValue::name) != 0;
}

bool Modules::is_written(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(state_, [&](const State& state) { return state.global.name == name; });
}

void Modules::adopt_state(Loaded& loaded) {
  for (const Global& global : loaded.module.globals()) {
    if (global.written &&
        std::ranges::none_of(state_,
                             [&](const State& s) { return s.global.name == global.name; }) &&
        loaded.module.find_global(global.name)) {
      state_.push_back({global, &loaded});
      is_stateful_ = true;
    }
  }
}

bool Modules::is_only_stream(CUstream stream) {
  const std::pair used(
      stream, stream == CU_STREAM_PER_THREAD ? std::this_thread::get_id() : std::thread::id());
  first_stream_ = first_stream_.value_or(used);
  has_many_streams_ |= first_stream_ != used;
  if (has_many_streams_ && has_queued_moves_ && !cuda::is_capturing(stream)) {
    has_queued_moves_ = false;
    cuda::check(cuda::driver().context_synchronize(), "wait for the program's kernels");
  }
  return !has_many_streams_;
}

void Modules::hand_state_to(Loaded& loaded, CUstream stream) {
  const bool is_ordered = is_only_stream(stream);
  for (State& state : state_) {
    const auto to =
        state.holder != &loaded ? loaded.module.find_global(state.global.name) : std::nullopt;
    if (!to) {
      continue;
    }
    if (cuda::is_capturing(stream)) {
      throw Error(cat("a graph cannot capture this launch, since ", state.global.name,
                      " is in another module. Give all the program's kernels the same flags, and "
                      "instantiate its template kernels in the source"));
    }
    const Global& ours =
        *std::ranges::find(loaded.module.globals(), state.global.name, &Global::name);
    if (!is_ordered) {
      cuda::check(cuda::driver().context_synchronize(), "wait for the program's kernels");
    }
    cuda::copy(*to, state.holder->module.find_global(state.global.name).value(),
               std::min(ours.size, state.global.size), stream);
    if (!is_ordered) {
      cuda::synchronize(stream);
    }
    has_queued_moves_ = is_ordered;
    state = {ours, &loaded};
  }
}

[[gnu::noinline]] CUresult Modules::launch_with_state(const Entry& entry, const Geometry& geometry,
                                                      CUstream stream, void** arguments,
                                                      void** extra) {
  const std::lock_guard lock(mutex_);
  hand_state_to(*entry.loaded, stream);
  return cuda::launch(cuda::driver(), entry.function, geometry, stream, arguments, extra);
}

const Global* Modules::find_global(const std::string& name) {
  const std::lock_guard lock(mutex_);
  for (const Loaded& loaded : loaded_) {
    if (loaded.module.find_global(name)) {
      return &*std::ranges::find(loaded.module.globals(), name, &Global::name);
    }
  }
  return nullptr;
}

void Modules::set_global(const std::string& name, const void* data, std::size_t bytes,
                         CUstream stream) {
  // A pageable copy, which the driver has read by the time that it returns.
  const std::vector<GlobalValue> update{{name, copy_bytes(data, bytes)}};
  copy_of(name).note_write(0, data, bytes);
  const std::lock_guard lock(mutex_);
  if (is_stateful_) {
    (void)is_only_stream(stream);
  }
  auto kept = std::ranges::find(set_values_, name, &GlobalValue::name);
  if (kept == set_values_.end()) {
    kept = set_values_.insert(kept, {name});
  }
  kept->bytes.resize(std::max(bytes, kept->bytes.size()));
  std::ranges::copy(update.front().bytes, kept->bytes.begin());
  for (const Loaded& loaded : loaded_) {
    loaded.module.set_globals(update, stream);
  }
}

void Modules::get_global(const std::string& name, void* data, std::size_t bytes, CUstream stream) {
  const std::lock_guard lock(mutex_);
  (void)is_only_stream(stream);
  const auto state = std::ranges::find(state_, name, [](const State& s) { return s.global.name; });
  const Loaded& holder = state != state_.end()
                             ? *state->holder
                             : *std::ranges::find_if(loaded_, [&](const Loaded& loaded) {
                                 return loaded.module.find_global(name).has_value();
                               });
  cuda::download(data, holder.module.find_global(name).value(), bytes, stream);
}

std::vector<GlobalValue> Modules::global_values(CUstream stream) {
  const std::lock_guard lock(mutex_);
  std::vector<GlobalValue> values = set_values_;
  for (const State& state : state_) {
    const std::string& name = state.global.name;
    std::erase_if(values, [&](const GlobalValue& value) { return value.name == name; });
    Bytes& bytes = values.emplace_back(GlobalValue{name, Bytes(state.global.size)}).bytes;
    cuda::download(bytes.data(), state.holder->module.find_global(name).value(), bytes.size(),
                   stream);
  }
  return values;
}

VariableCopy& Modules::copy_of(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<VariableCopy>& copy = copies_[name];
  copy = copy ? copy : std::make_shared<VariableCopy>();
  return *copy;
}

void Modules::follow(const std::string& name, std::shared_ptr<VariableCopy> copy) {
  const std::lock_guard lock(mutex_);
  copies_.emplace(name, std::move(copy));
}

SteadyBytes Modules::steady_bytes() {
  const std::lock_guard lock(mutex_);
  SteadyBytes steady;
  for (const auto& [name, copy] : copies_) {
    steady.emplace(name, copy->steady());
  }
  return steady;
}

}  // namespace hone
