#include "support/text.hpp"
#include "tools/cli/formats/field.hpp"
#include "tools/cli/formats/t4.hpp"

namespace hone::cli {
namespace {

// Older versions of Kernel Tuner give this time to a failure.
constexpr double failure_mark = 1e20;

double milliseconds_in(const Field& unit, double otherwise) {
  static const std::map<std::string, double> units{
      {"s", 1e3},   {"seconds", 1e3},       {"ms", 1},    {"milliseconds", 1},  {"miliseconds", 1},
      {"us", 1e-3}, {"microseconds", 1e-3}, {"ns", 1e-6}, {"nanoseconds", 1e-6}};
  const std::string name = lowercase(trim(unit.text_or("")));
  if (!name.empty() && !units.contains(name)) {
    unit.refuse(
        cat("is '", name, "', but must be seconds, milliseconds, microseconds or nanoseconds"));
  }
  return name.empty() ? otherwise : units.at(name);
}

std::optional<double> time_in(const Field& value, double unit_ms) {
  const std::vector<Field> samples = value.is_list() ? value.items() : std::vector{value};
  double sum = 0;
  for (const Field& sample : samples) {
    const std::optional<double> time = sample.number();
    // A failure's time is a word, such as RuntimeFailedConfig.
    if (!time && sample.text_or("").find_first_of("0123456789") == 0) {
      sample.refuse(cat("is '", sample.text(), "', which is not a number"));
    }
    if (!time || *time >= failure_mark) {
      return std::nullopt;
    }
    sum += *time * unit_ms;
  }
  const double mean = samples.empty() ? 0 : sum / static_cast<double>(samples.size());
  if (mean <= 0) {
    value.refuse("must be a positive time");
  }
  return mean;
}

std::optional<double> time_of(const Field& result, double unit_ms) {
  for (const Field& measurement : result["measurements"].items()) {
    if (lowercase(measurement["name"].text_or("")) == "time") {
      return time_in(measurement["value"], milliseconds_in(measurement["unit"], unit_ms));
    }
  }
  const Field runtimes = result["times"]["runtimes"];
  if (runtimes.items().empty()) {
    result.refuse("has neither a measurement named time nor times.runtimes");
  }
  return time_in(runtimes, unit_ms);
}

std::string invalidity_of(const Field& result) {
  const Field field = result["invalidity"];
  std::string word = lowercase(trim(field.text()));
  for (const char* known :
       {"correct", "timeout", "compile", "runtime", "correctness", "constraints"}) {
    if (word == known) {
      return word;
    }
  }
  field.refuse(cat("is '", field.text(), "', which T4 does not have; a success is 'correct'"));
}

}  // namespace

T4Results read_t4(std::string_view bytes) {
  const Field root = Field::parse(bytes);
  if (!root["results"]) {
    throw FormatError("it has no 'results', so it is not a T4 file");
  }
  const double unit_ms = milliseconds_in(root["metadata"]["timeunit"], 1);
  T4Results table;
  std::vector<std::string> names;
  for (const Field& result : root["results"].items()) {
    const std::string invalidity = invalidity_of(result);
    if (invalidity == "constraints") {
      continue;
    }
    const Field configuration = result["configuration"];
    names = names.empty() ? configuration.keys() : names;
    if (names.empty() || configuration.keys() != names) {
      configuration.refuse(names.empty()
                               ? "has no parameter"
                               : "must have the parameters of the first: " + join(names, ", "));
    }
    for (const std::string& name : names) {
      table.parameters[name].push_back(configuration[name].text_or("null"));
    }
    const bool is_correct = invalidity == "correct" && result["correctness"].number() != 0;
    table.times_ms.push_back(is_correct ? time_of(result, unit_ms) : std::nullopt);
  }
  return table;
}

}  // namespace hone::cli
