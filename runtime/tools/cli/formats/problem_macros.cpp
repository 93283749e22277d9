#include "tools/cli/formats/problem_macros.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "support/text.hpp"
#include "tools/cli/formats/problem_launch.hpp"

namespace hone::cli {
namespace {

using expr::List;
using Size = std::function<std::int64_t(const List&)>;

constexpr double most_cases = 16384;

/// The preprocessor compares only integers, and does not see a template's arguments.
bool can_tabulate(const Problem& problem, const std::vector<std::size_t>& uses) {
  double cases = 1;
  for (const std::size_t used : uses) {
    const ProblemParameter& parameter = problem.parameters[used];
    cases *= static_cast<double>(parameter.values.size());
    if (!std::ranges::all_of(parameter.values, &expr::Value::is_integer) ||
        names_in_kernel(problem, parameter.name)) {
      return false;
    }
  }
  return cases <= most_cases;
}

/// An #if for each value of each parameter, since the preprocessor does not compute as Python does.
std::string cases(const Problem& problem, const std::string& name, const Size& size,
                  std::span<const std::size_t> uses, List& values) {
  if (uses.empty()) {
    try {
      return cat("#define ", name, ' ', size(values), '\n');
    } catch (const FormatError&) {
      return "";  // such a configuration has no shape, and is never launched
    }
  }
  const ProblemParameter& parameter = problem.parameters[uses.front()];
  std::string text;
  for (const expr::Value& value : parameter.values) {
    values[uses.front()] = value;
    text += cat(text.empty() ? "#if " : "#elif ", parameter.name, " == ", value.integer, '\n',
                cases(problem, name, size, uses.subspan(1), values));
  }
  return text + "#endif\n";
}

std::string define(const Problem& problem, const std::string& name,
                   const std::set<std::size_t>& used, const Size& size) {
  if (std::ranges::count(problem.parameters, name, &ProblemParameter::name) != 0) {
    return "";
  }
  const std::vector<std::size_t> uses(used.begin(), used.end());
  List values(problem.parameters.size());
  const std::string table =
      can_tabulate(problem, uses) ? cases(problem, name, size, uses, values) : "";
  // Any use of the last resort is an error, even in an #if, where an unknown name would be 0.
  return cat("#ifndef ", name, '\n', table, "#endif\n#ifndef ", name, "\n#define ", name,
             " hone_cannot_tell_", name, "()\n#endif\n");
}

}  // namespace

std::string kernel_tuner_macros(const Problem& problem) {
  std::string text = "#ifndef kernel_tuner\n#define kernel_tuner 1\n#endif\n";
  for (std::size_t d = 0; d < problem.dimensions.size(); ++d) {
    const ProblemDimension& dimension = problem.dimensions[d];
    text += define(problem, cat("block_size_", "xyz"[d]), dimension.block.uses(),
                   [&](const List& values) { return dimension.block.count(values, 1); });
    text += define(problem, cat("grid_size_", "xyz"[d]), grid_uses(dimension),
                   [&](const List& values) { return blocks_in(dimension, values); });
  }
  return text;
}

}  // namespace hone::cli
