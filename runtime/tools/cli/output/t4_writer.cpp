#include <algorithm>
#include <cmath>

#include "hone/settings.hpp"
#include "hone/version.hpp"
#include "space/pins_words.hpp"
#include "support/text.hpp"
#include "tools/cli/formats/t4.hpp"
#include "tools/cli/output/json_value.hpp"

namespace hone::cli {
namespace {

using Flags = std::map<std::string, std::string>;

Flags flags_of(const Trial& trial) {
  Flags flags;
  for (const std::string_view quoted : split_unquoted(trial.flags, " ")) {
    const std::string word = unquote(quoted);
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      flags.emplace(word.substr(0, equals), word.substr(equals + 1));
    }
  }
  return flags;
}

Json typed(const std::string& text) {
  const Json value = Json::parse(text, nullptr, false);
  return value.is_number() || value.is_boolean() ? value : Json(text);
}

/// The flags that make a configuration: the parameters, then the axes that the trials differ in.
/// An axis keeps its dash, so that no parameter can have its name.
std::vector<std::string> columns_of(const Report& report,
                                    const std::vector<UserParameter>& parameters) {
  std::vector<std::string> columns(parameters.size());
  std::ranges::transform(parameters, columns.begin(), [](auto& one) { return "-D" + one.name; });
  const Flags baseline = flags_of(report.baseline);
  for (const Trial& trial : report.trials) {
    for (const auto& [flag, value] : flags_of(trial)) {
      const bool differs = !baseline.contains(flag) || baseline.at(flag) != value;
      if (differs && std::ranges::count(columns, flag) == 0) {
        columns.push_back(flag);
      }
    }
  }
  return columns;
}

const char* invalidity_of(Status status) {
  // clang-format off
  switch (status) {
    case Status::ok: return "correct";
    case Status::wrong: return "correctness";
    case Status::compile_failed: return "compile";
    case Status::needs_tolerance: return "constraints";
    case Status::timed_out: return "timeout";
    default: return "runtime";
  }
  // clang-format on
}

/// A duplicate's note ends with the flags of the trial that was run in its place.
Trial measured_for(const Trial& trial, const Report& report) {
  if (trial.status != Status::duplicate) {
    return trial;
  }
  const auto found = std::ranges::find_if(
      report.trials, [&](const Trial& other) { return trial.note.ends_with(other.flags); });
  return found == report.trials.end() ? trial : *found;
}

Json measurements_of(const Trial& trial) {
  Json list = Json::array();
  const auto add = [&](const char* name, const Json& value, const char* unit) {
    list.push_back({{"name", name}, {"value", value}, {"unit", unit}});
  };
  // Readers look for the objective in a failure too, where Kernel Tuner has a word.
  add("time",
      trial.status == Status::ok ? Json(*trial.time_us / 1e3) : Json(to_string(trial.status)),
      "ms");
  if (trial.status == Status::needs_tolerance && trial.time_us) {
    add("time_with_tolerance", *trial.time_us / 1e3, "ms");
  }
  if (trial.spread_us) {
    add("time_spread", *trial.spread_us / 1e3, "ms");
  }
  if (trial.error && std::isfinite(*trial.error)) {
    add("error", *trial.error, "");
  }
  if (!trial.code.empty()) {
    add("registers", trial.resources.registers, "");
    add("spill_bytes", trial.resources.spill_bytes, "B");
    add("shared_bytes", trial.resources.shared_bytes, "B");
    add("occupancy", trial.occupancy, "");
  }
  return list;
}

Json result_of(const Trial& trial, const Trial& measured, const std::vector<std::string>& columns) {
  Flags flags = flags_of(trial);
  Json configuration = Json::object();
  for (const std::string& flag : columns) {
    configuration[flag.substr(flag.starts_with("-D") ? 2 : 0)] = typed(flags[flag]);
  }
  const bool is_correct = measured.status == Status::ok;
  const Json runtimes = is_correct ? Json::array({*measured.time_us / 1e3}) : Json::array();
  return {{"configuration", configuration},
          {"times", {{"runtimes", runtimes}}},
          {"invalidity", invalidity_of(measured.status)},
          {"correctness", is_correct ? 1 : 0},
          {"measurements", measurements_of(measured)},
          {"objectives", Json::array({"time"})},
          {"flags", trial.flags},
          {"note", trial.note}};
}

}  // namespace

std::string to_t4(const Report& report, const std::vector<UserParameter>& parameters) {
  const std::vector<std::string> columns = columns_of(report, parameters);
  Json results = Json::array();
  for (const Trial& trial : report.trials) {
    const Trial measured = measured_for(trial, report);
    const bool is_rejected = measured.status > Status::duplicate;
    if (is_rejected || (measured.status == Status::ok && measured.time_us)) {
      results.push_back(result_of(trial, measured, columns));
    }
  }
  const Json metadata{{"timeunit", "milliseconds"},
                      {"autotuner", "hone"},
                      {"autotuner_version", version()},
                      {"compute_api", "CUDA"},
                      {"device", report.device},
                      {"kernel", report.kernel},
                      {"problem", report.problem},
                      {"winner", report.winner.flags},
                      {"precision", precision_text(report.tolerance)}};
  const Json document{{"schema_version", "1.0.0"}, {"metadata", metadata}, {"results", results}};
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool is_own_t4(std::string_view start) {
  return start.starts_with('{') && contains(start, R"("schema_version")") &&
         contains(start, R"("autotuner": "hone")");
}

}  // namespace hone::cli
