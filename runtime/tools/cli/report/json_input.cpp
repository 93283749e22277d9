#include "tools/cli/report/json_input.hpp"

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>

#include "hone/error.hpp"
#include "hone/settings.hpp"
#include "support/text.hpp"
#include "tools/cli/formats/field.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

constexpr const char* advice =
    "; give what 'hone tune', 'hone cache show' or 'hone inspect' prints with --json";

double amount_in(const Field& field, double most) {
  const double value = field.real();
  if (value < 0 || value > most) {
    field.refuse(value < 0 ? "is negative" : "is more than " + scientific(most));
  }
  return value;
}

std::optional<double> amount_if_any(const Field& field, double most) {
  return field ? std::optional(amount_in(field, most)) : std::nullopt;
}

int count_in(const Field& field) { return static_cast<int>(amount_in(field, INT_MAX)); }

int count_or_zero(const Field& field) { return field ? count_in(field) : 0; }

std::string string_or_empty(const Field& field) { return field ? field.string() : ""; }

template <class Enum>
Enum one_up_to(const Field& field, Enum last) {
  const std::string name = field.string();
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (name == to_string(static_cast<Enum>(i))) {
      return static_cast<Enum>(i);
    }
  }
  field.refuse(cat("is '", shortened(name, 40), "', which this hone does not know"));
}

Trial compiled_trial(const Field& field) {
  return {.flags = field["flags"].string(),
          .resources = {count_in(field["registers"]), count_in(field["spill_bytes"]),
                        count_or_zero(field["stack_bytes"]), count_or_zero(field["shared_bytes"])},
          .occupancy = amount_in(field["occupancy"], 1),
          .code = string_or_empty(field["code"])};
}

Trial read_trial(const Field& field) {
  Trial trial = compiled_trial(field);
  trial.time_us = amount_if_any(field["time_us"], 1e12);
  trial.spread_us = amount_if_any(field["spread_us"], 1e12);
  trial.error = amount_if_any(field["error"], 1e300);
  trial.note = string_or_empty(field["note"]);
  const Field status = field["status"];
  trial.status = status          ? one_up_to(status, Status::needs_tolerance)
                 : trial.time_us ? Status::ok
                                 : Status::untimed;
  if (const std::vector<Field> block = field["block"].items(); block.size() == 3) {
    trial.block = {count_or_zero(block[0]), count_or_zero(block[1]), count_or_zero(block[2])};
  }
  return trial;
}

// "tolerance" cannot tell ieee from exact, but it is all that some files have.
double read_precision(const Field& field) {
  const Field precision = field["precision"];
  if (!precision) {
    return amount_in(field["tolerance"], 1);
  }
  try {
    return parse_precision(precision.string());
  } catch (const SettingError&) {
    precision.refuse(cat("is '", shortened(precision.string(), 40),
                         "', but must be exact, ieee or a tolerance below 1"));
  }
}

Report read_report(const Field& field) {
  Report report{.kernel = field["kernel"].string(),
                .source = string_or_empty(field["source"]),
                .device = string_or_empty(field["device"]),
                .arch = string_or_empty(field["arch"]),
                .problem = string_or_empty(field["problem"]),
                .outcome = one_up_to(field["outcome"], Outcome::untuned),
                .reason = string_or_empty(field["reason"]),
                .tolerance = read_precision(field),
                .seconds = amount_if_any(field["seconds"], 1e12).value_or(0),
                .compiled = count_or_zero(field["compiled"]),
                .timed = count_or_zero(field["timed"]),
                .baseline = read_trial(field["baseline"]),
                .winner = read_trial(field["winner"]),
                .guard = string_or_empty(field["guard"])};
  report.general = field["general"] ? read_trial(field["general"]) : report.winner;
  if (const Field offer = field["with_tolerance"]) {
    report.with_tolerance = read_trial(offer);
  }
  for (const Field& trial : field["trials"].items()) {
    report.trials.push_back(read_trial(trial));
  }
  return report;
}

CacheEntry read_entry(const Field& field) {
  if (!field["report"]) {
    field.refuse(cat("has no trials, as in 'hone cache list'", advice));
  }
  return {.id = string_or_empty(field["id"]),
          .created = static_cast<std::int64_t>(amount_if_any(field["created"], 1e12).value_or(0)),
          .report = read_report(field["report"])};
}

void read_inspection(const Field& field, const std::string& origin, std::vector<Record>& records) {
  Record blank{.report = {field["kernel"].string(), string_or_empty(field["source"])},
               .origin = origin,
               .inspected = true};
  for (const Field& note : field["notes"].items()) {
    blank.notes.push_back(note.string());
  }
  std::vector<Record> archs;
  for (const Field& variant : field["variants"].items()) {
    Trial trial = compiled_trial(variant);
    trial.block = count_or_zero(variant["block"]);
    blank.report.arch = variant["arch"].string();
    auto arch = std::ranges::find(archs, blank.report.arch,
                                  [](const Record& record) { return record.report.arch; });
    Report& report = (arch != archs.end() ? *arch : archs.emplace_back(blank)).report;
    if (report.trials.empty() || variant["baseline"].is_true()) {
      report.baseline = report.winner = report.general = trial;
    }
    report.trials.push_back(std::move(trial));
  }
  if (archs.empty()) {
    field["variants"].refuse("is empty");
  }
  std::ranges::move(archs, std::back_inserter(records));
}

void read_object(const Field& field, const std::string& origin, std::vector<Record>& records) {
  if (count_or_zero(field["schema"]) > 1) {
    field.refuse("was written by a newer hone");
  }
  if (field["winner"] || field["trials"]) {
    records.push_back(record_of({.report = read_report(field)}, origin));
  } else if (field["entries"]) {
    for (const Field& entry : field["entries"].items()) {
      records.push_back(record_of(read_entry(entry), origin));
    }
  } else if (field["variants"]) {
    read_inspection(field, origin, records);
  } else if (field["error"]) {
    field.refuse("comes from a command that failed: " + field["error"].string());
  } else {
    field.refuse(cat("holds no tuning", advice));
  }
}

std::vector<Record> read_all(const std::string& bytes, const std::string& origin) {
  const std::vector<Field> roots = Field::parse_all(bytes);
  if (roots.empty()) {
    throw JsonError("it is empty");
  }
  std::vector<Record> records;
  for (const Field& root : roots) {
    for (const Field& object : root.is_list() ? root.items() : std::vector{root}) {
      read_object(object, origin, records);
    }
  }
  return records;
}

}  // namespace

std::vector<Record> read_json_records(const std::string& bytes, const std::string& origin) {
  try {
    return read_all(bytes, origin);
  } catch (const JsonError& error) {
    throw Error(cat(origin, ": ", readable(error.what()), advice));
  } catch (const std::runtime_error& error) {
    throw Error(cat(origin, ": ", readable(error.what())));
  }
}

}  // namespace hone::cli::reporting
