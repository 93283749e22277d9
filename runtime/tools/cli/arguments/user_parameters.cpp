#include "tools/cli/arguments/user_parameters.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

[[noreturn]] void too_many(const std::string& what) {
  throw UsageError(what + " takes at most " + counted(max_parameter_values, "value"));
}

/// LO..HI, LO..HI:STEP or LO..HI:*FACTOR
std::vector<ParameterValue> parse_range(const std::string& what, const std::string& text) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = text.find(':', dots);
  const std::string stride = colon == std::string::npos ? "1" : text.substr(colon + 1);
  const bool multiplies = stride.starts_with('*');
  const std::string range = what + ", in " + text + ",";
  const std::int64_t low = parse_count(range, text.substr(0, dots), multiplies ? 1 : INT64_MIN);
  const std::int64_t high = parse_count(range, text.substr(0, colon).substr(dots + 2), low);
  const Number step = parse_count(range, stride.substr(multiplies ? 1 : 0), multiplies ? 2 : 1);
  std::vector<ParameterValue> values;
  Number value = low;
  while (value <= high) {
    if (values.size() == max_parameter_values) {
      too_many(what);
    }
    values.emplace_back(static_cast<std::int64_t>(value));
    value = multiplies ? value * step : value + step;
  }
  return values;
}

std::vector<ParameterValue> parse_item(const std::string& what, const std::string& text) {
  if (text.empty()) {
    throw UsageError(what + " has an empty value");
  }
  if (text.find("..") != std::string::npos && text.find("...") == std::string::npos) {
    return parse_range(what, text);
  }
  // In decimal, since the compiler would take 2^4 for 6.
  return {read_integer(text) ? ParameterValue(parse_count(what, text, INT64_MIN))
                             : ParameterValue(text)};
}

UserParameter parse_parameter(const std::string& word) {
  const std::size_t equals = word.find('=');
  UserParameter parameter{word.substr(0, equals)};
  if (equals == std::string::npos || !is_identifier(parameter.name)) {
    throw UsageError("--param takes NAME=V1,V2,..., such as TILE=16,8,32, not '" + word + "'");
  }
  const std::string what = "--param " + parameter.name;
  const std::string list = word.substr(equals + 1);
  // Angle brackets that do not pair are operators, as in 1<<4.
  const bool has_templates = std::ranges::count(list, '<') == std::ranges::count(list, '>');
  std::set<std::string> seen;
  for (const std::string& item : split_outside(list, has_templates ? "(){}<>" : "(){}")) {
    for (ParameterValue& value : parse_item(what, std::string(trim(item)))) {
      if (seen.insert(value.text()).second) {
        parameter.values.push_back(std::move(value));
      }
    }
    if (seen.size() > max_parameter_values) {
      too_many(what);
    }
  }
  return parameter;
}

}  // namespace

bool is_identifier(const std::string& text) {
  return !text.empty() && (text.front() < '0' || text.front() > '9') &&
         std::ranges::all_of(text, is_word_character);
}

std::vector<UserParameter> parse_parameters(const std::vector<std::string>& words) {
  std::vector<UserParameter> parameters;
  parameters.reserve(words.size());
  for (const std::string& word : words) {
    const std::string& name = parameters.emplace_back(parse_parameter(word)).name;
    if (std::ranges::count(parameters, name, &UserParameter::name) > 1) {
      throw UsageError("--param " + name + " is given twice; put all its values in one list");
    }
  }
  return parameters;
}

void for_each_combination(const std::vector<UserParameter>& parameters, std::size_t most,
                          const std::function<void(const ParameterValues&)>& visit) {
  for (std::size_t number = 0; number < most; ++number) {
    std::vector<ParameterValues::Entry> entries;
    entries.reserve(parameters.size());
    std::size_t rest = number;
    for (const UserParameter& parameter : parameters) {
      entries.emplace_back(parameter.name, parameter.values[rest % parameter.values.size()]);
      rest /= parameter.values.size();
    }
    if (rest != 0) {
      return;
    }
    visit(ParameterValues(std::move(entries)));
  }
}

}  // namespace hone::cli
