// The input is a T1 problem.
#include <algorithm>

#include "fuzz/seeds.hpp"
#include "tools/cli/formats/problem_data.hpp"
#include "tools/cli/formats/problem_launch.hpp"
#include "tools/cli/formats/problem_macros.hpp"
#include "tools/cli/formats/problem_space.hpp"

namespace hone::fuzz {
namespace {

using cli::FormatError;

constexpr std::size_t most_steps = 20000;

void check_space(const cli::Problem& problem) {
  const auto baseline =
      unless_refused<FormatError>([&] { return find_baseline(problem, most_steps); });
  const auto count =
      unless_refused<FormatError>([&] { return count_configurations(problem, most_steps); });
  if (!baseline) {
    return;
  }
  require(!count || *count != 0, "a space with a baseline is not empty");
  require(launch_obstacle(problem, *baseline).empty(), "the baseline can be launched");
  const KernelOptions options = kernel_options_of(problem, *baseline);
  std::vector<ParameterValues::Entry> first;
  first.reserve(options.parameters.size());
  for (const UserParameter& parameter : options.parameters) {
    first.emplace_back(parameter.name, parameter.values.at(0));
  }
  require(options.constraints.at(0)(ParameterValues(first)), "the baseline keeps the conditions");
}

bool check_t1(std::string_view input) {
  const auto problem = unless_refused<FormatError>([&] { return cli::read_problem(input, ""); });
  if (!problem) {
    return false;
  }
  check_space(*problem);
  require(kernel_tuner_macros(*problem).ends_with("#endif\n"), "the macros are whole");
  for (const cli::ProblemArgument& argument : problem->arguments) {
    if (argument.fill != cli::ProblemArgument::Fill::file && argument.bytes != 0 &&
        argument.bytes < 4096) {
      const auto data = unless_refused<FormatError>([&] { return data_of(argument, 0, 0); });
      require(!data || data->size() == argument.bytes, "data has the stated size");
    }
  }
  return true;
}

Texts t1_seeds() {
  return {R"json({"ConfigurationSpace": {"TuningParameters": [
  {"Name": "x", "Type": "int", "Values": "[8 * i for i in range(1, 5)]", "Default": 16},
  {"Name": "t", "Type": "string", "Values": "['a', 'b']"}],
  "Conditions": [{"Expression": "t == 'a' or x % 16"}]},
"KernelSpecification": {"Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu",
  "CompilerOptions": ["-DN=1"], "ProblemSize": [64, 2], "GridDivX": ["x", "2"],
  "LocalSize": {"X": "x"}, "SharedMemory": 8, "Arguments": [
  {"Type": "float2", "MemoryType": "Vector", "Size": "max(x)", "FillType": "Random"},
  {"Type": "int8", "MemoryType": "Vector", "Size": 4, "FillType": "Generator", "DataSource": "i"},
  {"Name": "g", "Type": "half", "MemoryType": "Symbol", "FillValue": 0.5}]},
"Budget": [{"Type": "TuningDuration", "BudgetValue": 2}]})json"};
}

}  // namespace

Target t1_target() {
  return {"t1", check_t1, t1_seeds,
          words_in("\" , : [ ] { } null NaN true 0 -1 0.5 1e308 x t ** // Local Scalar custom")};
}

}  // namespace hone::fuzz
