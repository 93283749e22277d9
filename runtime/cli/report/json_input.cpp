#include "cli/report/json_input.hpp"

#include <iconv.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "cli/report/html.hpp"
#include "cli/report/wording.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::cli::reporting {
namespace {

using Json = nlohmann::json;

constexpr const char* advice =
    "; give what 'hone tune', 'hone cache show' or 'hone inspect' prints with --json";

/// A value with its path, for messages. A field that is absent is null.
class Field {
 public:
  Field(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] bool is_null() const { return value_->is_null(); }
  [[nodiscard]] bool is_true() const { return value_->is_boolean() && value_->get<bool>(); }

  Field operator[](const char* name) const {
    static const Json null;
    require(value_->is_object(), "an object");
    const auto found = value_->find(name);
    return {found == value_->end() ? null : *found, cat(path_, path_.empty() ? "" : ".", name)};
  }

  [[nodiscard]] std::vector<Field> items() const {
    require(value_->is_array() || is_null(), "an array");
    std::vector<Field> found;
    for (const Json& item : *value_) {
      found.emplace_back(item, cat(path_, '[', found.size(), ']'));
    }
    return found;
  }

  [[nodiscard]] std::string text() const {
    require(value_->is_string(), "text");
    return value_->get<std::string>();
  }
  [[nodiscard]] std::string text_or_empty() const { return is_null() ? "" : text(); }

  [[nodiscard]] std::optional<double> number(double most = 1e300) const {
    if (is_null()) {
      return std::nullopt;
    }
    require(value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (value < 0 || value > most) {
      refuse(value < 0 ? "is negative" : "is more than " + scientific(most));
    }
    return value;
  }
  [[nodiscard]] int count() const { return static_cast<int>(number(INT_MAX).value_or(0)); }

  template <class Enum>
  [[nodiscard]] Enum one_up_to(Enum last) const {
    const std::string name = text();
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      if (name == to_string(static_cast<Enum>(i))) {
        return static_cast<Enum>(i);
      }
    }
    refuse(cat("is '", readable(shortened(name, 40)), "', which this hone does not know"));
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw Error(cat(path_.empty() ? "it" : path_, ' ', problem));
  }

 private:
  void require(bool holds, const char* kind) const {
    if (!holds) {
      refuse(cat(is_null() ? "is missing" : cat("must be ", kind), advice));
    }
  }

  const Json* value_;
  std::string path_;
};

Trial compiled_trial(const Field& field) {
  return {.flags = field["flags"].text(),
          .resources = {field["registers"].count(), field["spill_bytes"].count(),
                        field["stack_bytes"].count(), field["shared_bytes"].count()},
          .occupancy = field["occupancy"].number(1).value_or(0),
          .code = field["code"].text_or_empty()};
}

Trial read_trial(const Field& field) {
  Trial trial = compiled_trial(field);
  trial.time_us = field["time_us"].number(1e12);
  trial.spread_us = field["spread_us"].number(1e12);
  trial.error = field["error"].number();
  trial.note = field["note"].text_or_empty();
  const Field status = field["status"];
  trial.status = !status.is_null() ? status.one_up_to(Status::timed_out)
                 : trial.time_us   ? Status::ok
                                   : Status::untimed;
  if (const std::vector<Field> block = field["block"].items(); block.size() == 3) {
    trial.block = {block[0].count(), block[1].count(), block[2].count()};
  }
  return trial;
}

Report read_report(const Field& field) {
  Report report{.kernel = field["kernel"].text(),
                .source = field["source"].text_or_empty(),
                .device = field["device"].text_or_empty(),
                .arch = field["arch"].text_or_empty(),
                .problem = field["problem"].text_or_empty(),
                .outcome = field["outcome"].one_up_to(Outcome::untuned),
                .reason = field["reason"].text_or_empty(),
                .tolerance = field["tolerance"].number().value_or(0),
                .seconds = field["seconds"].number(1e12).value_or(0),
                .compiled = field["compiled"].count(),
                .timed = field["timed"].count(),
                .baseline = read_trial(field["baseline"]),
                .winner = read_trial(field["winner"]),
                .guard = field["guard"].text_or_empty()};
  report.general = field["general"].is_null() ? report.winner : read_trial(field["general"]);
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

// Windows PowerShell's ">" writes UTF-16.
std::string as_utf8(std::string bytes) {
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) {
    return bytes;
  }
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw Error("it cannot be read as UTF-16; save it as UTF-8");
  }
  text.resize(text.size() - out_left);
  return text;
}

std::vector<Record> read_all(const std::string& bytes, const std::string& origin) {
  std::istringstream stream(as_utf8(bytes));
  if (contains(stream.view(), std::string_view("", 1))) {
    throw Error(cat("it is not UTF-8 text", advice));
  }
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
  } catch (const Error& error) {
    throw Error(cat(origin, ": ", error.what()));
  }
}

}  // namespace hone::cli::reporting
