#include "support/log.hpp"

// GCC 13 sees an overflow that is not there when it inlines fmt 9's buffer into spdlog.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#pragma GCC diagnostic pop
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/log_target.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::string expand(const std::string& pattern) {
  std::string path;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char next = pattern[i] == '%' ? pattern[i + 1] : '\0';
    if (next == 'h' || next == 'p' || next == '%') {
      path += next == 'h' ? host_name() : next == 'p' ? std::to_string(getpid()) : "%";
      ++i;
    } else {
      path += pattern[i];
    }
  }
  return path;
}

spdlog::sink_ptr open_sink(const std::string& file) {
  if (file.empty()) {
    return std::make_shared<spdlog::sinks::stderr_sink_mt>();
  }
  const std::string path = expand(file);
  if (is_spoiled_by_a_log(path)) {
    throw SettingError(cat("HONE_LOG_FILE: ", path,
                           " is a source, a program or data, which a log would spoil. ",
                           "Name another file, such as hone.log"));
  }
  try {
    return std::make_shared<spdlog::sinks::basic_file_sink_mt>(path);
  } catch (const spdlog::spdlog_ex& error) {
    throw SettingError(cat("HONE_LOG_FILE: it takes a file that can be written. ", error.what()));
  }
}

std::string json_line(LogLevel level, const std::string& message, const std::string& report) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const std::string quoted =
      nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return cat(R"({"schema":1,"time":)", fixed(now.count(), 3), R"(,"pid":)", getpid(),
             R"(,"level":")", to_string(level), R"(","message":)", quoted,
             report.empty() ? "" : R"(,"report":)", report, '}');
}

}  // namespace

Log::Log(const Settings& settings)
    : level_(settings.log), format_(settings.log_format), sink_(settings.log_sink) {
  if (level_ != LogLevel::off && (!sink_ || !settings.log_file.empty())) {
    logger_ = std::make_shared<spdlog::logger>("hone", open_sink(settings.log_file));
    const bool dated = !settings.log_file.empty() && format_ == LogFormat::text;
    logger_->set_pattern(dated ? "%Y-%m-%d %H:%M:%S.%e %v" : "%v");
    logger_->flush_on(spdlog::level::info);
  }
}

void Log::write(LogLevel level, const std::string& message, const Report* report,
                const std::string& report_json) const {
  if (!enabled(level)) {
    return;
  }
  const LogRecord record{level, message, json_line(level, message, report_json), report};
  if (logger_) {
    const std::string text =
        cat("hone: ", level == LogLevel::info ? "" : cat(to_string(level), ": "), message);
    logger_->log(spdlog::level::info,
                 spdlog::string_view_t(format_ == LogFormat::json ? record.json : text));
  }
  if (sink_) {
    const std::lock_guard lock(sink_mutex_);
    try {
      sink_(record);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a broken sink must not cost a launch
    }
  }
}

}  // namespace hone
