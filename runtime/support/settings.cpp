#include "support/settings.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <span>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::array mode_names{"tune",       "retune",  "cached", "baseline",
                                "background", "require", "auto"};
constexpr std::array level_names{"debug", "info", "warning", "error", "off"};
constexpr std::array format_names{"text", "json"};
constexpr std::array isolation_names{"process", "none"};
constexpr std::array takeover_names{"idle", "manual"};

[[noreturn]] void refuse(std::string_view text, std::string_view takes) {
  throw SettingError(cat("found '", text, "', but it takes ", takes));
}

template <class Enum>
Enum parse_name(std::string_view text, std::span<const char* const> names) {
  const auto found = std::find(names.begin(), names.end(), lowercase(text));
  if (found == names.end()) {
    refuse(text, (names.size() > 1 ? "one of " : "") + join({names.begin(), names.end()}, ", "));
  }
  return static_cast<Enum>(found - names.begin());
}

struct Unit {
  std::string_view name;
  double factor;
};

/// A positive number and a unit, as a count of the smallest unit.
std::optional<double> parse_quantity(std::string_view text, std::span<const Unit> units) {
  const std::string lower = lowercase(trim(text));
  const std::size_t unit_at = lower.find_last_of("0123456789") + 1;
  const auto number = parse_real(std::string_view(lower).substr(0, unit_at));
  const auto unit = std::ranges::find(units, trim(lower.substr(unit_at)), &Unit::name);
  if (!number || *number <= 0 || unit == units.end() || *number * unit->factor > 1e18) {
    return std::nullopt;
  }
  return std::ceil(*number * unit->factor);
}

std::size_t parse_memory(std::string_view text) {
  constexpr std::array<Unit, 14> units{{{"", 1},
                                        {"b", 1},
                                        {"k", 0x1p10},
                                        {"kb", 1e3},
                                        {"kib", 0x1p10},
                                        {"m", 0x1p20},
                                        {"mb", 1e6},
                                        {"mib", 0x1p20},
                                        {"g", 0x1p30},
                                        {"gb", 1e9},
                                        {"gib", 0x1p30},
                                        {"t", 0x1p40},
                                        {"tb", 1e12},
                                        {"tib", 0x1p40}}};
  const auto bytes = parse_quantity(text, units);
  if (!bytes) {
    refuse(text, "a size such as 512MiB or 4G");
  }
  return static_cast<std::size_t>(*bytes);
}

int parse_count(std::string_view text, int least, int most) {
  const auto count = parse_integer(text);
  if (!count || *count < least || *count > most) {
    refuse(text, cat("a whole number from ", least, " to ", most));
  }
  return static_cast<int>(*count);
}

std::vector<std::string> parse_directories(std::string_view text) {
  const auto pieces = split(text, ':');
  if (std::ranges::any_of(pieces, &std::string_view::empty)) {
    refuse(text, "a writable directory, then any read-only ones, with ':' between");
  }
  return {pieces.begin(), pieces.end()};
}

struct Variable {
  std::string_view name;
  void (*apply)(const std::string& text, Configuration& to);
};

// clang-format off
constexpr std::array<Variable, 22> variables{{
    {"HONE_FLAGS", [](auto& text, auto& to) { to.settings.flags = to.variable_flags = text; }},
    {"HONE_MODE", [](auto& text, auto& to) {
       // The stub of `hone nvcc` takes "off" to mean that libhone is not to be loaded.
       to.settings.mode = parse_name<Mode>(lowercase(text) == "off" ? "baseline" : text,
                                           mode_names); }},
    {"HONE_PRECISION", [](auto& text, auto& to) {
       to.settings.precision = parse_precision(text);
       to.precision_is_variable = true; }},
    {"HONE_BUDGET", [](auto& text, auto& to) {
       to.settings.budget = parse_budget(text);
       to.budget_is_variable = true; }},
    {"HONE_CACHE_DIR", [](auto& text, auto& to) {
       to.settings.cache_dirs = parse_directories(text); }},
    {"HONE_LOG", [](auto& text, auto& to) {
       to.settings.log = parse_name<LogLevel>(lowercase(text) == "warn" ? "warning" : text,
                                              level_names); }},
    {"HONE_LOG_FILE", [](auto& text, auto& to) { to.settings.log_file = text; }},
    {"HONE_LOG_FORMAT", [](auto& text, auto& to) {
       to.settings.log_format = parse_name<LogFormat>(text, format_names); }},
    {"HONE_JOBS", [](auto& text, auto& to) { to.settings.jobs = parse_count(text, 1, 1024); }},
    {"HONE_MAX_MEMORY", [](auto& text, auto& to) { to.settings.max_memory = parse_memory(text); }},
    {"HONE_ISOLATION", [](auto& text, auto& to) {
       to.settings.isolation = parse_name<Isolation>(text, isolation_names); }},
    {"HONE_TAKEOVER", [](auto& text, auto& to) {
       to.settings.takeover = parse_name<Takeover>(text, takeover_names); }},
    {"HONE_DELAY", [](auto& text, auto& to) {
       to.settings.delay = parse_count(text, 0, 1'000'000'000);
       to.delay_is_variable = true; }},
    {"HONE_TOTAL_BUDGET", [](auto& text, auto& to) {
       to.settings.total_budget = parse_budget(text); }},
    {"HONE_MAX_CLASSES", [](auto& text, auto& to) {
       to.settings.max_classes = parse_count(text, 1, 1'000'000); }},
    {"HONE_CACHE_SIZE", [](auto& text, auto& to) { to.settings.cache_size = parse_memory(text); }},
    {"HONE_COMPILE_MEMORY", [](auto& text, auto& to) {
       to.settings.compile_memory = parse_memory(text); }},
    {"HONE_NVRTC", [](auto& text, auto& to) { to.settings.nvrtc = text; }},
    {"HONE_NVCC", [](auto& text, auto& to) { to.settings.nvcc = text; }},
    {"HONE_WORKER", [](auto& text, auto& to) { to.settings.worker = text; }},
    // These two are read where they are needed, as `hone nvcc` has no Service.
    {"HONE_UNIT_DIR", [](auto&, auto&) {}},
    {"HONE_EMBED", [](auto&, auto&) {}},
}};
// clang-format on

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string home_directory() {
  if (std::string home = variable("HOME"); !home.empty()) {
    return home;
  }
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? entry.pw_dir : "/nonexistent";
}

std::string default_cache_directory() {
  const std::string xdg = variable("XDG_CACHE_HOME");
  return (xdg.starts_with('/') ? xdg : home_directory() + "/.cache") + "/hone";
}

/// The application may change its directory later, and a quoted ~ reaches us unexpanded.
std::string anchored(const std::string& path) {
  if (path.empty()) {
    return path;
  }
  std::error_code ignored;
  return path.starts_with("~/") ? home_directory() + path.substr(1)
                                : std::filesystem::absolute(path, ignored).string();
}

double checked_precision(double precision) {
  if (!(precision >= 0 && precision < 1)) {
    throw SettingError(cat("precision: found ", scientific(precision),
                           ", but it takes hone::exact, hone::ieee or a tolerance below 1"));
  }
  return precision;
}

std::chrono::milliseconds checked_budget(std::chrono::milliseconds budget) {
  if (budget.count() <= 0) {
    throw SettingError(cat("budget: found ", budget.count(), " ms, but it takes a positive time"));
  }
  return budget;
}

template <class Number>
Number at_least(std::type_identity_t<Number> least, const char* name, Number number) {
  if (number < least) {
    throw SettingError(cat(name, ": found ", number, ", but it takes ", least, " or more"));
  }
  return number;
}

void apply_variable(std::string_view entry, Configuration& to) {
  const std::string_view name = entry.substr(0, entry.find('='));
  const auto* const known = std::ranges::find(variables, name, &Variable::name);
  if (known == variables.end()) {
    std::vector<std::string> names(variables.size());
    std::ranges::transform(variables, names.begin(), &Variable::name);
    to.warnings.push_back(cat(name, " is ignored; the variables are ", join(names, ", ")));
    return;
  }
  const std::string value(trim(entry.substr(std::min(name.size() + 1, entry.size()))));
  try {
    if (!value.empty()) {
      known->apply(value, to);
    }
  } catch (const SettingError& error) {
    throw SettingError(cat(name, ": ", error.what()));
  }
}

}  // namespace

const char* to_string(Mode mode) noexcept { return mode_names[static_cast<int>(mode)]; }
const char* to_string(Isolation isolation) noexcept {
  return isolation_names[static_cast<int>(isolation)];
}
const char* to_string(Takeover takeover) noexcept {
  return takeover_names[static_cast<int>(takeover)];
}
const char* to_string(LogLevel level) noexcept { return level_names[static_cast<int>(level)]; }
const char* to_string(LogFormat format) noexcept { return format_names[static_cast<int>(format)]; }

std::chrono::milliseconds parse_budget(const std::string& text) {
  if (lowercase(trim(text)) == "exhaustive") {
    return exhaustive;
  }
  constexpr std::array<Unit, 5> units{
      {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 3.6e6}}};
  const auto time = parse_quantity(text, units);
  if (!time) {
    refuse(text, "a time with its unit (500ms, 10s, 2min, 1h) or exhaustive");
  }
  return std::chrono::milliseconds(static_cast<std::int64_t>(*time));
}

double parse_precision(const std::string& text) {
  const std::string word = lowercase(trim(text));
  const auto tolerance = word == "exact" ? exact : word == "ieee" ? ieee : parse_real(word);
  if (!tolerance || *tolerance < 0 || *tolerance >= 1) {
    refuse(text, "exact, ieee, or a tolerance below 1 such as 1e-5");
  }
  return *tolerance;
}

std::string precision_text(double precision) {
  if (precision == exact || precision == ieee) {
    return precision == exact ? "exact" : "ieee";
  }
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), precision).ptr};
}

double Configuration::precision_for(std::optional<double> asked) const {
  if (asked && (checked_precision(*asked) == exact || !precision_is_variable)) {
    return *asked;
  }
  return settings.precision;
}

std::chrono::milliseconds Configuration::budget_for(
    std::optional<std::chrono::milliseconds> asked) const {
  return asked && !budget_is_variable ? checked_budget(*asked) : settings.budget;
}

std::int64_t Configuration::delay_for(std::optional<std::int64_t> asked) const {
  return asked && !delay_is_variable ? at_least(0, "delay", *asked) : settings.delay;
}

Configuration configure(Settings settings) {
  const bool marked_exact = checked_precision(settings.precision) == exact;
  checked_budget(settings.budget);
  at_least(0, "jobs", settings.jobs);
  at_least(0, "delay", settings.delay);
  at_least(0, "total_budget", settings.total_budget.count());
  at_least(1, "max_classes", settings.max_classes);
  at_least(1, "cache_size", settings.cache_size);
  at_least(1, "compile_memory", settings.compile_memory);
  if (std::ranges::any_of(settings.cache_dirs, &std::string::empty)) {
    throw SettingError("cache_dirs: found an empty name, but it takes directories");
  }
  Configuration configuration{.code_flags = settings.flags};
  Settings& to = configuration.settings = std::move(settings);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("HONE_")) {
      apply_variable(*entry, configuration);
    }
  }
  if ((to.mode == Mode::background || to.mode == Mode::automatic) &&
      to.isolation == Isolation::none) {
    throw SettingError(cat("HONE_MODE=", to_string(to.mode),
                           " needs HONE_ISOLATION=process, since trials cannot use the "
                           "application's data while it does"));
  }
  if (marked_exact) {
    to.precision = exact;
  }
  if (to.cache_dirs.empty()) {
    to.cache_dirs = {default_cache_directory()};
  }
  std::ranges::transform(to.cache_dirs, to.cache_dirs.begin(), anchored);
  to.log_file = anchored(to.log_file);
  to.worker = anchored(to.worker);
  to.nvrtc = contains(to.nvrtc, "/") ? anchored(to.nvrtc) : to.nvrtc;
  to.nvcc = contains(to.nvcc, "/") ? anchored(to.nvcc) : to.nvcc;
  return configuration;
}

std::string unit_directory() {
  if (const std::string named = variable("HONE_UNIT_DIR"); !named.empty()) {
    return anchored(named);
  }
  const std::string xdg = variable("XDG_DATA_HOME");
  return (xdg.starts_with('/') ? xdg : home_directory() + "/.local/share") + "/hone";
}

std::vector<std::string> installation_prefixes() {
  std::vector<std::string> prefixes;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
    if (std::string prefix = variable(name); !prefix.empty()) {
      prefixes.push_back(std::move(prefix));
    }
  }
  return prefixes;
}

std::vector<std::string> program_directories() {
  const std::string path = variable("PATH");
  std::vector<std::string> directories;
  for (const std::string_view directory : split(path, ':')) {
    if (directory.starts_with('/')) {
      directories.emplace_back(directory);
    }
  }
  return directories;
}

std::string temporary_directory() {
  const std::string named = variable("TMPDIR");
  return named.empty() ? "/tmp" : anchored(named);
}

std::vector<std::string> nvcc_variables() {
  std::vector<std::string> set;
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const std::string value = variable(name); !value.empty()) {
      set.push_back(cat(name, '=', value));
    }
  }
  return set;
}

std::string mps_pipe_directory() { return variable("CUDA_MPS_PIPE_DIRECTORY"); }

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    entries.emplace_back(*entry);
  }
  return entries;
}

void ask_for_one_connection() { setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1); }

std::vector<std::string> environment_for_workers() {
  std::vector<std::string> entries = environment();
  const auto erase_all = [&](std::initializer_list<std::string_view> prefixes) {
    return std::erase_if(entries, [&](const std::string& entry) {
      return std::ranges::any_of(prefixes, [&](auto prefix) { return entry.starts_with(prefix); });
    });
  };
  // A launch that blocks, as it does under all of these, would wait for ever behind the timing
  // gate.
  erase_all(
      {"CUDA_LAUNCH_BLOCKING=", "CUDA_ENABLE_COREDUMP", "CUDA_DEVICE_WAITS_ON", "NVTX_INJECTION"});
  if (erase_all({"CUDA_INJECTION", "NV_COMPUTE_PROFILER", "NV_SANITIZER",
                 "NVIDIA-PROCESS-TRACKING"}) != 0) {
    erase_all({"LD_PRELOAD="});
  }
  return entries;
}

}  // namespace hone
