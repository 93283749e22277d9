#include "tools/cli/report/json_input.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "hone/settings.hpp"
#include "tools/cli/formats/input.hpp"
#include "tools/cli/report/json_field.hpp"

namespace hone::cli::reporting {
namespace {

Trial compiled_trial(const Field& field) {
  return {
      .flags = field["flags"].text(),
      .resources = {field["registers"].present().count(), field["spill_bytes"].present().count(),
                    field["stack_bytes"].count(), field["shared_bytes"].count()},
      .occupancy = field["occupancy"].present().number(1).value(),
      .code = field["code"].text_or_empty()};
}

Trial read_trial(const Field& field) {
  Trial trial = compiled_trial(field);
  trial.time_us = field["time_us"].number(1e12);
  trial.spread_us = field["spread_us"].number(1e12);
  trial.error = field["error"].number();
  trial.note = field["note"].text_or_empty();
  const Field status = field["status"];
  trial.status = !status.is_null() ? status.one_up_to(Status::needs_tolerance)
                 : trial.time_us   ? Status::ok
                                   : Status::untimed;
  if (const std::vector<Field> block = field["block"].items(); block.size() == 3) {
    trial.block = {block[0].count(), block[1].count(), block[2].count()};
  }
  return trial;
}

// "tolerance" cannot tell ieee from exact, but it is all that some files have.
double read_precision(const Field& field) {
  const Field precision = field["precision"];
  if (precision.is_null()) {
    return field["tolerance"].present().number(1).value();
  }
  try {
    return parse_precision(precision.text());
  } catch (const SettingError&) {
    precision.refuse(cat("is '", readable(shortened(precision.text(), 40)),
                         "', but must be exact, ieee or a tolerance below 1"));
  }
}

Report read_report(const Field& field) {
  Report report{.kernel = field["kernel"].text(),
                .source = field["source"].text_or_empty(),
                .device = field["device"].text_or_empty(),
                .arch = field["arch"].text_or_empty(),
                .problem = field["problem"].text_or_empty(),
                .outcome = field["outcome"].one_up_to(Outcome::untuned),
                .reason = field["reason"].text_or_empty(),
                .tolerance = read_precision(field),
                .seconds = field["seconds"].number(1e12).value_or(0),
                .compiled = field["compiled"].count(),
                .timed = field["timed"].count(),
                .baseline = read_trial(field["baseline"]),
                .winner = read_trial(field["winner"]),
                .guard = field["guard"].text_or_empty()};
  report.general = field["general"].is_null() ? report.winner : read_trial(field["general"]);
  if (const Field offer = field["with_tolerance"]; !offer.is_null()) {
    report.with_tolerance = read_trial(offer);
  }
  for (const Field& trial : field["trials"].items()) {
    report.trials.push_back(read_trial(trial));
  }
  return report;
}

CacheEntry read_entry(const Field& field) {
  if (field["report"].is_null()) {
    field.refuse(cat("has no trials, as in 'hone cache list'", advice));
  }
  return {.id = field["id"].text_or_empty(),
          .created = static_cast<std::int64_t>(field["created"].number(1e12).value_or(0)),
          .report = read_report(field["report"])};
}

void read_inspection(const Field& field, const std::string& origin, std::vector<Record>& records) {
  Record blank{.report = {field["kernel"].text(), field["source"].text_or_empty()},
               .origin = origin,
               .inspected = true};
  for (const Field& note : field["notes"].items()) {
    blank.notes.push_back(note.text());
  }
  std::vector<Record> archs;
  for (const Field& variant : field["variants"].items()) {
    Trial trial = compiled_trial(variant);
    trial.block = variant["block"].count();
    blank.report.arch = variant["arch"].text();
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
  if (field["schema"].count() > 1) {
    field.refuse("was written by a newer hone");
  }
  if (!field["winner"].is_null() || !field["trials"].is_null()) {
    records.push_back(record_of({.report = read_report(field)}, origin));
  } else if (!field["entries"].is_null()) {
    for (const Field& entry : field["entries"].items()) {
      records.push_back(record_of(read_entry(entry), origin));
    }
  } else if (!field["variants"].is_null()) {
    read_inspection(field, origin, records);
  } else if (!field["error"].is_null()) {
    field.refuse("comes from a command that failed: " + readable(field["error"].text()));
  } else {
    field.refuse(cat("holds no tuning", advice));
  }
}

std::vector<Record> read_all(const std::string& bytes, const std::string& origin) {
  std::istringstream stream(as_utf8(bytes));
  if ((stream >> std::ws).eof()) {
    throw Error(cat("it is empty", advice));
  }
  std::vector<Record> records;
  while (!(stream >> std::ws).eof()) {
    Json value;
    stream >> value;
    const Field root(value, "");
    for (const Field& object : value.is_array() ? root.items() : std::vector{root}) {
      read_object(object, origin, records);
    }
  }
  return records;
}

}  // namespace

std::vector<Record> read_json_records(const std::string& bytes, const std::string& origin) {
  try {
    return read_all(bytes, origin);
  } catch (const Json::exception& error) {
    const std::string what = error.what();
    throw Error(cat(origin, ": it is not valid JSON (",
                    readable(shortened(what.substr(what.find("] ") + 2), 200)), ')', advice));
  } catch (const std::runtime_error& error) {
    throw Error(cat(origin, ": ", error.what()));
  }
}

}  // namespace hone::cli::reporting
