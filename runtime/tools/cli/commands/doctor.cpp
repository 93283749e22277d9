#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>
#include <sstream>

#include "hone/error.hpp"
#include "hone/version.hpp"
#include "support/table.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/output/diagnosis.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

constexpr const char* doctor_footer = R"(Exits with 1 if anything that tuning needs is missing.

Examples:
  hone doctor
  HONE_NVRTC=/opt/cuda/lib64/libnvrtc.so hone doctor --json)";

std::string variable_named_in(const std::string& message) {
  const std::string rest = message.substr(std::min(message.find("HONE_"), message.size()));
  return rest.substr(0, rest.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_"));
}

// A bad variable stops every other command. Here each is noted and dropped, to see past it.
Service open_despite_bad_variables(const Settings& settings, std::vector<Check>& checks) {
  std::vector<std::string> dropped;
  for (;;) {
    try {
      return Service(settings);
    } catch (const SettingError& error) {
      const std::string name = variable_named_in(error.what());
      if (name.empty() || std::ranges::count(dropped, name) > 0) {
        throw Error(error.what());
      }
      checks.push_back({"setting", false, error.what(),
                        "Correct or unset " + name + ". The rest of this report ignores it."});
      dropped.push_back(name);
      unsetenv(name.c_str());
    }
  }
}

std::string budget_text(std::chrono::milliseconds budget) {
  if (budget == exhaustive) {
    return "exhaustive";
  }
  const auto ms = budget.count();
  return ms % 1000 == 0 ? std::to_string(ms / 1000) + "s" : std::to_string(ms) + "ms";
}

std::vector<std::pair<std::string, std::string>> as_variables(const Settings& settings) {
  const auto unless_zero = [](auto value) { return value > 0 ? std::to_string(value) : ""; };
  return {{"HONE_FLAGS", settings.flags},
          {"HONE_MODE", to_string(settings.mode)},
          {"HONE_PRECISION", precision_text(settings.precision)},
          {"HONE_BUDGET", budget_text(settings.budget)},
          {"HONE_CACHE_DIR", join(settings.cache_dirs, ":")},
          {"HONE_LOG", to_string(settings.log)},
          {"HONE_LOG_FILE", settings.log_file},
          {"HONE_LOG_FORMAT", to_string(settings.log_format)},
          {"HONE_JOBS", unless_zero(settings.jobs)},
          {"HONE_MAX_MEMORY", unless_zero(settings.max_memory)},
          {"HONE_ISOLATION", to_string(settings.isolation)},
          {"HONE_TAKEOVER", to_string(settings.takeover)},
          {"HONE_DELAY", std::to_string(settings.delay)},
          {"HONE_TOTAL_BUDGET",
           settings.total_budget.count() > 0 ? budget_text(settings.total_budget) : ""},
          {"HONE_MAX_CLASSES", std::to_string(settings.max_classes)},
          {"HONE_CACHE_SIZE", std::to_string(settings.cache_size)},
          {"HONE_COMPILE_MEMORY", std::to_string(settings.compile_memory)},
          {"HONE_NVRTC", settings.nvrtc},
          {"HONE_NVCC", settings.nvcc},
          {"HONE_WORKER", settings.worker}};
}

Diagnosis diagnose() {
  // The library's defaults and not the command's, to show what an application would get.
  Settings settings;
  const auto warnings = std::make_shared<std::set<std::string>>();
  settings.log_sink = [warnings](const LogRecord& record) {
    if (record.level >= LogLevel::warning) {
      warnings->insert(record.message);
    }
  };
  std::vector<Check> bad_variables;
  const Service service = open_despite_bad_variables(settings, bad_variables);
  std::vector<Check> checks = service.diagnose();
  checks.insert(checks.end(), bad_variables.begin(), bad_variables.end());
  return {checks, {warnings->begin(), warnings->end()}, as_variables(service.settings())};
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
  Table checks({{"check"}, {"state"}, {"found"}});
  std::string advice;
  for (const Check& check : diagnosis.checks) {
    checks.add({check.name, check.ok ? "ok" : "FAILED", check.found});
    if (!check.ok && !check.advice.empty()) {
      advice += wrapped(check.name + ": " + check.advice, "  ");
    }
  }
  for (const std::string& warning : diagnosis.warnings) {
    checks.add({"log", "warning", warning});
  }
  Table settings({{"setting"}, {"in force"}});
  for (const auto& [name, value] : diagnosis.settings) {
    settings.add({name, value.empty() ? "-" : value});
  }
  return std::string("hone ") + version() + "\n\n" + checks.text() + "\n" + settings.text() +
         (advice.empty() ? "" : "\nWhat to do\n" + advice);
}

Result doctor(const Given& given) {
  const Diagnosis diagnosis = diagnose();
  Result result{given.json() ? diagnosis_json(diagnosis) : diagnosis_text(diagnosis)};
  std::vector<std::string> failed;
  for (const Check& check : diagnosis.checks) {
    if (!check.ok && std::ranges::count(failed, check.name) == 0) {
      failed.push_back(check.name);
    }
  }
  if (!failed.empty()) {
    result.failure = (failed.size() == 1 ? "failed check: " : "failed checks: ") + listed(failed);
  }
  return result;
}

}  // namespace

Command doctor_command() {
  return {"doctor", "Check the driver, GPU, NVRTC, cache and settings", doctor_footer, {}, doctor};
}

}  // namespace hone::cli
