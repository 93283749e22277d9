#include "tuning/program_state.hpp"

#include <algorithm>
#include <set>

#include "cache/keys.hpp"
#include "compile/probe.hpp"
#include "cuda/device.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tuning/kernel_family.hpp"

namespace hone::detail {
namespace {

// Signatures are the same for every GPU, and this is the newest that every NVRTC knows.
constexpr const char* describing_arch = "sm_90";

/// The options that can change which headers are read.
std::vector<std::string> search_options(std::vector<std::string> options) {
  std::erase_if(options, [](const std::string& option) {
    const bool may_name_header =
        option.starts_with("-D") && option.find_first_of("\"<") != std::string::npos;
    return !is_gathered_option(option) && !may_name_header;
  });
  return options;
}

std::optional<std::string> present_arch() {
  try {
    return cuda::current_device().architecture.name();
  } catch (const Error&) {
    return std::nullopt;
  }
}

Signature describe_for_any_gpu(Engine& engine, KernelSpec& spec, const Recipe& recipe) {
  try {
    return engine.describe(spec.source, recipe, spec.pinned.target_for(describing_arch));
  } catch (const AmbiguousName&) {
    throw;
  } catch (const CompileError&) {
    const auto arch = present_arch();
    if (!arch || *arch == describing_arch) {
      throw;
    }
    return engine.describe(spec.source, recipe, spec.pinned.target_for(*arch));
  }
}

/// With no compiler, a choice of the same source and options has the same globals.
Build baseline_of(Engine& engine, const KernelSpec& spec) {
  const Recipe recipe = spec.pinned.baseline_recipe();
  const std::string target = spec.pinned.target_for(cuda::current_device().architecture.name());
  try {
    return *engine.compiler().start(spec.source, recipe, target).get().build;
  } catch (const UnavailableError&) {
    KeyParts wanted = key_parts(*spec.source, recipe);
    wanted.emplace_back("architecture", target);
    std::optional<Build> found;
    const auto look_at = [&](const Choice& choice) {
      if (!choice.key_parts.empty() && differences(wanted, choice.key_parts).empty()) {
        found = choice.baseline.value_or(choice.general).build;
      }
    };
    engine.cache().each<Untuned>([&](auto& /*file*/, auto& untuned) { look_at(untuned.choice); });
    engine.cache().each<Choice>([&](auto& /*file*/, auto& choice) { look_at(choice); });
    if (!found) {
      throw;
    }
    return std::move(*found);
  }
}

}  // namespace

ProgramState::ProgramState(std::shared_ptr<Engine> engine, SourceOrigin origin,
                           const Options& options)
    : engine_(std::move(engine)),
      origin_(std::move(origin)),
      rules_(parse_flags(options.flags, "Options::flags")),
      precision_(options.precision),
      budget_(options.budget) {
  Pins common;
  for (const std::string& directory : options.include_dirs) {
    common.add_option("-I" + directory);
  }
  for (const std::string& define : options.defines) {
    common.add_option("-D" + define);
  }
  for (const std::string& path : options.link_files) {
    linked_.push_back(origin_of_file(path, options.headers));
    common.add_option("-rdc=true");
  }
  rules_.insert(rules_.begin(), {"", common});
  gathered_with_ = search_options(engine_->pin("", pins_for(rules_, "")).pins.options);
  source_ = gather(gathered_with_);
}

SharedSource ProgramState::gather(const std::vector<std::string>& options) const {
  Source source = gather_source(origin_, options);
  for (const SourceOrigin& other : linked_) {
    const Source& added = source.linked.emplace_back(gather_source(other, options));
    source.hash = Hasher().add(source.hash).add(added.hash).digest();
  }
  return std::make_shared<const Source>(std::move(source));
}

ProgramState::~ProgramState() = default;

KernelFamily& ProgramState::kernel(const std::string& name, const KernelOptions& options) {
  // This stops compiling when there is a new option, which must then be in the key.
  const auto& [flags, precision, budget, parameters, constraints, delay] = options;
  // Checked first, since a NaN would equal any other precision in the map.
  (void)engine_->configuration().precision_for(precision);
  const KernelKey key{name, flags, precision, budget, delay};
  std::unique_lock lock(mutex_);
  if (const auto known = kernels_.find(key); known != kernels_.end()) {
    return *known->second;
  }
  lock.unlock();
  auto fresh = std::make_unique<KernelFamily>(*this, name, options);
  lock.lock();
  return *kernels_.try_emplace(key, std::move(fresh)).first->second;
}

KernelSpec ProgramState::spec(const std::string& kernel, const KernelOptions& options) const {
  Pins in_code = pins_for(rules_, kernel);
  in_code.add(pins_for(parse_flags(options.flags, "KernelOptions::flags"), kernel));
  const Configuration& configuration = engine_->configuration();
  KernelSpec spec{source_, engine_->pin(kernel, in_code),
                  configuration.precision_for(options.precision ? options.precision : precision_),
                  configuration.budget_for(options.budget ? options.budget : budget_),
                  configuration.delay_for(options.delay)};
  spec.pinned.declare(options.parameters);
  std::vector<std::string>& compiler_options = spec.pinned.pins.options;
  if (const auto wanted = search_options(compiler_options); wanted != gathered_with_) {
    spec.source = gather(wanted);
  }
  std::erase_if(compiler_options, is_gathered_option);
  return spec;
}

Signature ProgramState::describe(KernelSpec& spec) const {
  const Recipe recipe = spec.pinned.baseline_recipe();
  Signature signature;
  try {
    signature = describe_for_any_gpu(*engine_, spec, recipe);
  } catch (const UnavailableError&) {
    // With no compiler, a changed source or option shows here and not at the launch.
    if (engine_->settings().mode == Mode::require && !recipe.kernel.empty()) {
      engine_->report_miss(spec.pinned.kernel, key_parts(*spec.source, recipe));
    }
    throw;
  }
  const std::lock_guard lock(mutex_);
  for (const Named& global : signature.globals) {
    globals_.emplace(global.name,
                     KnownGlobal{global.name, signature.types.at(global.type).size, spec});
  }
  return signature;
}

ProbeResult ProgramState::probe(const KernelSpec& spec, const Recipe& recipe) const {
  KernelSpec copy = spec;
  return describe_for_any_gpu(*engine_, copy, recipe).probe.value_or(ProbeResult());
}

std::optional<ProbeResult> ProgramState::try_probe(const KernelSpec& spec,
                                                   const Recipe& recipe) const {
  try {
    ProbeResult answer = probe(spec, recipe);
    return answer.symbol.empty() ? std::nullopt : std::optional(std::move(answer));
  } catch (const UnavailableError&) {
    return std::nullopt;
  } catch (const CompileError& error) {
    // Anything but the compiler's own verdict may pass.
    if (!contains(error.what(), "): error") && !contains(error.what(), "#error")) {
      throw;
    }
    engine_->compiler().adopt(signature_key(*spec.source, recipe),
                              {.source = spec.source->hash, .probe = ProbeResult()});
    return std::nullopt;
  }
}

std::vector<std::string> ProgramState::list_kernels() const {
  const KernelSpec whole = spec("", {});
  return engine_->compiler().list_kernels(
      *whole.source, whole.pinned.baseline_recipe(),
      whole.pinned.target_for(present_arch().value_or(describing_arch)));
}

Modules& ProgramState::modules(std::uint64_t context) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(modules_, context, &Modules::context);
  return found != modules_.end() ? *found : modules_.emplace_back(context);
}

const ProgramState::KnownGlobal& ProgramState::find_global(const std::string& name) {
  const auto look_up = [&](const std::string& key) -> const KnownGlobal* {
    const std::lock_guard lock(mutex_);
    const auto known = globals_.find(key);
    return known != globals_.end() ? &globals_.try_emplace(name, known->second).first->second
                                   : nullptr;
  };
  if (const KnownGlobal* const known = look_up(name)) {
    return *known;
  }
  KernelSpec whole = spec("", {});
  (void)describe(whole);
  const KnownGlobal* known = look_up(name);
  if (known == nullptr) {
    try {
      known = look_up(source_name(
          probe(whole, probe_of_variable(whole.pinned.baseline_recipe(), name)).symbol));
    } catch (const CompileError&) {      // NOLINT(bugprone-empty-catch): the list says more
    } catch (const UnavailableError&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  if (known != nullptr) {
    return *known;
  }
  std::set<std::string> names;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, global] : globals_) {
    names.insert(global.name);
  }
  throw CompileError(cat(source_->path(), " has no global '", name, "'. ",
                         names.empty()
                             ? "It has none"
                             : "Its globals are: " + join({names.begin(), names.end()}, ", ")));
}

const ProgramState::KnownGlobal& ProgramState::check_global(const std::string& name,
                                                            const void* data, std::size_t bytes,
                                                            Stream stream) {
  const KnownGlobal& known = find_global(name);
  if (bytes > known.size) {
    throw ArgumentError(
        cat(name, ": asked for ", counted(bytes, "byte"), ", but it has ", known.size));
  }
  if (data == nullptr && bytes != 0) {
    throw ArgumentError(cat(name, ": the host pointer is null"));
  }
  (void)cuda::enter_context();
  if (cuda::is_capturing(stream)) {
    throw ArgumentError(
        cat(name, ": a graph cannot capture a global's copy; make it before the capture"));
  }
  return known;
}

void ProgramState::set_global(const std::string& name, const void* data, std::size_t bytes,
                              Stream stream) {
  const KnownGlobal& global = check_global(name, data, bytes, stream);
  const cuda::RelaxedCapture relaxed;
  modules(cuda::enter_context()).set_global(global.name, data, bytes, stream);
}

void ProgramState::get_global(const std::string& name, void* data, std::size_t bytes,
                              Stream stream) {
  const KnownGlobal& global = check_global(name, data, bytes, stream);
  const cuda::RelaxedCapture relaxed;
  Modules& loaded = modules(cuda::enter_context());
  if (loaded.find_global(global.name) == nullptr) {
    (void)loaded.load(baseline_of(*engine_, global.spec));
  }
  if (loaded.find_global(global.name) == nullptr) {
    throw CompileError(
        cat(name, " cannot be read: no kernel uses it, so the compiler left it out"));
  }
  loaded.get_global(global.name, data, bytes, stream);
}

}  // namespace hone::detail
