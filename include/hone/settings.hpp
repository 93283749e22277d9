#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "hone/export.hpp"

namespace hone {

struct Report;

/// A precision is one of these two, or a tolerance such as 1e-5. The less it is, the stricter.
/// Equal bits, and nothing is assumed that could change which operations are fused.
inline constexpr double exact = 0.0;
/// Equal bits, from any build that nvcc could make of the source under the user's own flags.
inline constexpr double ieee = std::numeric_limits<double>::min();

/// The budget that lets every variant be tried.
inline constexpr std::chrono::milliseconds exhaustive = std::chrono::milliseconds::max();

enum class Mode : std::uint8_t {
  tune,        ///< use the cache, and tune on a miss
  retune,      ///< tune anew, and replace what the cache holds
  cached,      ///< use the cache, and run the baseline on a miss
  baseline,    ///< run the baseline, with the pins
  background,  ///< as tune, but the baseline runs while a miss is tuned
  require,     ///< use the cache, and throw MissError on a miss
  automatic,   ///< "auto": tune in the background what has run for long enough to pay for it
};

/// Where trials run.
enum class Isolation : std::uint8_t {
  process,  ///< in a worker, on a copy of the data
  none,     ///< in the application's context, on its data, which is put back afterwards
};

/// When a winner from the background is loaded, which waits for all running kernels.
enum class Takeover : std::uint8_t {
  idle,    ///< at a launch that finds its stream idle
  manual,  ///< only in Kernel::take_over() and Kernel::tune()
};

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

enum class LogFormat : std::uint8_t { text, json };

struct LogRecord {
  LogLevel level = LogLevel::info;
  std::string message;             ///< without "hone: " or a final newline
  std::string json;                ///< the line that HONE_LOG_FORMAT=json would write
  const Report* report = nullptr;  ///< set on a choice's line, for the length of the call
};

struct Progress {
  std::string kernel;
  std::size_t done = 0;   ///< variants
  std::size_t total = 0;  ///< may change on the way; equals `done` in the last call
};

/// A Service's settings. Each HONE_ variable beats the field of the same name.
struct Settings {
  std::string flags;
  Mode mode = Mode::tune;
  double precision = ieee;
  std::chrono::milliseconds budget = std::chrono::seconds(10);
  /// The first is written, and the rest are only read. None means the user's cache directory.
  std::vector<std::string> cache_dirs;
  LogLevel log = LogLevel::info;
  std::string log_file;
  LogFormat log_format = LogFormat::text;
  int jobs = 0;                ///< 0 means as many as cores and memory allow
  std::size_t max_memory = 0;  ///< bytes; 0 means half of what is free
  std::string nvrtc;
  std::string worker;

  /// Takes the place of stderr. Calls come one at a time, and must not call hone.
  std::function<void(const LogRecord&)> log_sink;
  /// Called on the thread that tunes or inspects, which is hone's own in the background. It must
  /// not call hone.
  std::function<void(const Progress&)> on_progress;

  /// For sources that NVRTC cannot compile: a path, or "none". Empty means to search.
  std::string nvcc;
  Isolation isolation = Isolation::process;
  Takeover takeover = Takeover::idle;
  std::int64_t delay = 0;  ///< launches of a size class that run the baseline before it is tuned
  /// For all tunings together. 0 means ten minutes, or 60 budgets if that is more.
  std::chrono::milliseconds total_budget{};
  int max_classes = 16;                            ///< size classes that are tuned for one kernel
  std::size_t cache_size = std::size_t{1} << 30U;  ///< bytes in the writable cache
  std::size_t compile_memory = std::size_t{4} << 30U;  ///< bytes for one compile worker
};

[[nodiscard]] HONE_API const char* to_string(Mode mode) noexcept;
[[nodiscard]] HONE_API const char* to_string(Isolation isolation) noexcept;
[[nodiscard]] HONE_API const char* to_string(Takeover takeover) noexcept;
[[nodiscard]] HONE_API const char* to_string(LogLevel level) noexcept;
[[nodiscard]] HONE_API const char* to_string(LogFormat format) noexcept;

/// These read what HONE_BUDGET and HONE_PRECISION take, and throw SettingError.
[[nodiscard]] HONE_API std::chrono::milliseconds parse_budget(const std::string& text);
[[nodiscard]] HONE_API double parse_precision(const std::string& text);
/// "exact", "ieee", or the shortest text that parse_precision() reads as this tolerance.
[[nodiscard]] HONE_API std::string precision_text(double precision);

}  // namespace hone
