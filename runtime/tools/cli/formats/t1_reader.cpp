#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "tools/cli/arguments/user_parameters.hpp"
#include "tools/cli/formats/field.hpp"
#include "tools/cli/formats/problem.hpp"
#include "tools/cli/formats/t1_arguments.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

namespace fs = std::filesystem;
using expr::PythonExpression;
using expr::Scope;
using expr::Value;

constexpr std::size_t most_parameters = 256;

PythonExpression expression_in(const Field& field, const Scope& scope) {
  return {field.path(), field.text(), scope};
}

/// A list in JSON's own spelling is then an expression too.
Scope json_words() {
  return {.constants = {{"true", expr::make_bool(true)}, {"false", expr::make_bool(false)}}};
}

Value checked_value(const Field& parameter, const Value& value) {
  const std::string type = parameter["Type"].text_or("");
  const bool is_integer = type == "int" || type == "uint";
  const std::string text = value.list ? "" : source_text(value);
  if (trim(text).empty() || text.find_first_of("\n\r") != std::string::npos ||
      !std::isfinite(value.real)) {
    parameter["Values"].refuse(cat("has ", described(value), ", which a macro cannot hold"));
  }
  if (is_integer && value.real != std::trunc(value.real)) {
    parameter["Values"].refuse(cat("has ", described(value), ", but the Type is ", type));
  }
  // `/` gives a float, which would be no size of an array.
  return is_integer && value.is_number()
             ? within(parameter.path(), [&] { return expr::make_integer(truncated(value)); })
             : value;
}

void put_default_first(const Field& field, ProblemParameter& parameter, Problem& problem) {
  const Field given = field.is_list() && field.items().size() == 1 ? field.items().front() : field;
  const std::string text = given.text();
  const auto found = std::ranges::find_if(parameter.values, [&](const Value& value) {
    return source_text(value) == text || to_text(value) == text ||
           (value.is_number() && given.number() == as_real(value));
  });
  if (found != parameter.values.end()) {
    std::rotate(parameter.values.begin(), found, found + 1);
  } else {
    problem.warnings.push_back(cat("the Default of ", parameter.name, " is ", text,
                                   ", which is not among its Values, so it is ignored"));
  }
}

void add_parameter(Problem& problem, const Field& field, Scope& scope) {
  ProblemParameter parameter{field["Name"].text()};
  if (!is_identifier(parameter.name) || scope.constants.contains(parameter.name)) {
    field["Name"].refuse(
        cat("is '", parameter.name, "', but must be an identifier, and no other's"));
  }
  const Value given = expression_in(field["Values"], json_words()).evaluate();
  std::set<std::string> seen;
  for (const Value& item : given.list ? *given.list : expr::List{given}) {
    if (Value value = checked_value(field, item); seen.insert(source_text(value)).second) {
      parameter.values.push_back(std::move(value));
    }
  }
  if (seen.empty() || seen.size() > max_parameter_values) {
    field["Values"].refuse(
        cat("has ", counted(seen.size(), "value"), ", but must have 1 to ", max_parameter_values));
  }
  scope.variables.push_back(parameter.name);
  scope.constants[parameter.name] = expr::make_list(parameter.values);
  if (field["Default"]) {
    put_default_first(field["Default"], parameter, problem);
  }
  problem.parameters.push_back(std::move(parameter));
}

std::vector<Field> one_or_more(const Field& field) {
  return field && !field.is_list() ? std::vector{field} : field.items();
}

/// ProblemSize becomes a name for other expressions, if it is the same for every configuration.
std::vector<PythonExpression> read_problem_size(const Field& field, Scope& scope) {
  std::vector<PythonExpression> sizes;
  expr::List fixed;
  for (const Field& size : one_or_more(field)) {
    if (sizes.emplace_back(expression_in(size, scope)).uses().empty()) {
      fixed.push_back(expr::make_integer(sizes.back().count({}, 1)));
    }
  }
  if (sizes.size() > 3) {
    field.refuse("must have 1 to 3 sizes");
  }
  if (!sizes.empty() && fixed.size() == sizes.size()) {
    scope.constants["ProblemSize"] = field.is_list() ? expr::make_list(fixed) : fixed.front();
  }
  return sizes;
}

bool counts_threads(const Field& field) {
  const std::string type = field.text_or("CUDA");
  if (type != "CUDA" && type != "OpenCL" && type != "Vulkan") {
    field.refuse(cat("is '", type, "', but must be CUDA for blocks, or OpenCL for threads"));
  }
  return type == "OpenCL";
}

void read_launch(Problem& problem, const Field& kernel, Scope& scope) {
  const std::vector<PythonExpression> sizes = read_problem_size(kernel["ProblemSize"], scope);
  problem.is_for_kernel_tuner = !sizes.empty() || scope.constants.contains("block_size_x");
  for (const std::string axis : {"X", "Y", "Z"}) {
    const std::size_t d = problem.dimensions.size();
    const auto size_in = [&](const Field& field) {
      return PythonExpression(field.path(), d == 0 ? field.text() : field.text_or("1"), scope);
    };
    // Kernel Tuner reads neither LocalSize nor GlobalSize, so they may be stale in its files.
    const std::string name = "block_size_" + lowercase(axis);
    const PythonExpression block = !sizes.empty() && scope.constants.contains(name)
                                       ? PythonExpression(name, name, scope)
                                       : size_in(kernel["LocalSize"][axis]);
    ProblemDimension dimension{block,
                               d < sizes.size() ? sizes[d] : PythonExpression("ProblemSize", "1")};
    if (sizes.empty()) {
      dimension.extent = size_in(kernel["GlobalSize"][axis]);
    } else {
      for (const Field& divisor : one_or_more(kernel["GridDiv" + axis])) {
        dimension.divisors.push_back(expression_in(divisor, scope));
      }
    }
    if (sizes.empty() ? counts_threads(kernel["GlobalSizeType"]) : dimension.divisors.empty()) {
      dimension.divisors.push_back(block);
    }
    problem.dimensions.push_back(std::move(dimension));
  }
  if (kernel["SharedMemory"]) {
    problem.shared_bytes = expression_in(kernel["SharedMemory"], scope);
  }
}

/// Kernel Tuner also looks in the directory above, and in the current one.
fs::path locate(const fs::path& name, const fs::path& directory) {
  for (const fs::path& path : {directory / name, directory / ".." / name, name}) {
    if (std::error_code error; fs::exists(path, error)) {
      return path;
    }
  }
  return directory / name;
}

std::string read_flags(const Field& options, const fs::path& directory) {
  std::vector<std::string> words;
  for (const Field& option : one_or_more(options)) {
    const std::string text(trim(option.text()));
    if (text.starts_with("-I") && text.size() > 2 && !contains(text, " -")) {
      words.push_back(shell_word("-I" + locate(trim(text.substr(2)), directory).string()));
    } else if (text.starts_with("-D") && text.size() > 2 && text[2] != ' ' &&
               !contains(text, " -")) {
      words.push_back(shell_word(text));  // any quotes are the macro's own
    } else {
      words.push_back(text);
    }
  }
  return join(words, " ");
}

void read_budget(Problem& problem, const Field& budget) {
  for (const Field& limit : one_or_more(budget)) {
    const std::string type = limit["Type"].text();
    const double value = limit["BudgetValue"].number().value_or(0);
    if (value <= 0) {
      limit["BudgetValue"].refuse("must be a positive number");
    }
    if (type == "TuningDuration") {
      const std::chrono::milliseconds time(std::llround(std::clamp(1e3 * value, 1.0, 1e10)));
      problem.budget = std::min(time, problem.budget.value_or(time));
    } else {
      problem.warnings.push_back(
          cat("a Budget of the type ", type, " is ignored: hone's budget is a time (--budget)"));
    }
  }
}

void note_the_rest(Problem& problem, const Field& root) {
  const Field kernel = root["KernelSpecification"];
  const auto note = [&](bool is_asked, const char* key, const char* instead) {
    if (is_asked) {
      problem.warnings.push_back(cat(key, " is ignored: ", instead));
    }
  };
  for (const ProblemParameter& parameter : problem.parameters) {
    if (problem.is_for_kernel_tuner && names_in_kernel(problem, parameter.name)) {
      problem.warnings.push_back(parameter.name +
                                 " goes into KernelName, so it is not a macro too");
    }
  }
  note(bool(root["Search"]), "Search", "hone has one search of its own");
  note(bool(root["General"]["OutputFile"]), "OutputFile", "--t4 FILE writes the results");
  note(!kernel["ReferenceArguments"].items().empty(), "ReferenceArguments",
       "each variant is compared with the baseline");
  note(kernel["Device"]["DeviceId"].number().value_or(0) != 0 || kernel["Device"]["Name"], "Device",
       "CUDA_VISIBLE_DEVICES chooses the GPU");
  note(kernel["Profiling"].text_or("") == "true", "Profiling", "hone measures only time");
  note(bool(kernel["SimulationInput"]), "SimulationInput", "'hone replay' searches a recording");
}

}  // namespace

std::string source_text(const Value& value) {
  return value.kind == Value::Kind::boolean ? lowercase(to_text(value)) : to_text(value);
}

bool names_in_kernel(const Problem& problem, const std::string& name) {
  std::string words = problem.kernel;
  std::ranges::replace_if(
      words, [](char c) { return !is_word_character(c); }, ' ');
  return contains(cat(' ', words, ' '), cat(' ', name, ' '));
}

Problem read_problem(std::string_view bytes, const fs::path& directory) {
  const Field root = Field::parse(bytes);
  const Field space = root["ConfigurationSpace"];
  const Field kernel = root["KernelSpecification"];
  if (!space || !kernel) {
    (space ? kernel : space).refuse("is missing, so this is not a T1 problem");
  }
  if (const std::string language = kernel["Language"].text(); lowercase(language) != "cuda") {
    kernel["Language"].refuse(cat("is ", language, ", but hone tunes only CUDA kernels"));
  }
  const std::vector<Field> parameters = space["TuningParameters"].items();
  if (!space["TuningParameters"] || parameters.size() > most_parameters) {
    space["TuningParameters"].refuse(cat("must be a list of at most ", most_parameters));
  }
  Problem problem;
  Scope scope = json_words();
  for (const Field& parameter : parameters) {
    add_parameter(problem, parameter, scope);
  }
  read_launch(problem, kernel, scope);
  for (const Field& condition : space["Conditions"].items()) {
    problem.conditions.push_back(expression_in(condition["Expression"], scope));
  }
  problem.kernel = kernel["KernelName"].text();
  problem.kernel_file = locate(kernel["KernelFile"].text(), directory);
  problem.flags = read_flags(kernel["CompilerOptions"], directory);
  // One buffer serves every configuration, so in its Size a parameter is the list of its values.
  scope.variables.clear();
  for (const Field& argument : kernel["Arguments"].items()) {
    add_argument(problem, argument, scope, directory);
  }
  read_budget(problem, root["Budget"]);
  note_the_rest(problem, root);
  return problem;
}

}  // namespace hone::cli
