#include "tools/cli/formats/problem_launch.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone::cli {
namespace {

using expr::List;
using expr::Value;

/// A pin may give a value that is not in the list.
Value value_for(const ProblemParameter& parameter, const ParameterValue& given) {
  const std::string& text = given.text();
  const auto known = std::ranges::find_if(parameter.values, [&](const Value& value) {
    return value.is_integer() ? given.is_integer() && value.integer == given.integer()
                              : source_text(value) == text;
  });
  if (known != parameter.values.end()) {
    return *known;
  }
  if (given.is_integer()) {
    return expr::make_integer(given.integer());
  }
  const std::optional<double> real = parse_real(text);
  return real ? expr::make_real(*real) : expr::make_string(text);
}

bool exceeds(Dim sizes, Dim most) {
  return sizes.x > most.x || sizes.y > most.y || sizes.z > most.z;
}

}  // namespace

std::string to_text(Dim sizes) { return cat(sizes.x, 'x', sizes.y, 'x', sizes.z); }

KernelOptions kernel_options_of(const Problem& problem, const List& baseline) {
  KernelOptions options;
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    const std::string first = source_text(baseline[i]);
    UserParameter parameter{problem.parameters[i].name, {first}};
    for (const Value& value : problem.parameters[i].values) {
      if (const std::string text = source_text(value); text != first) {
        parameter.values.emplace_back(text);
      }
    }
    options.parameters.push_back(std::move(parameter));
  }
  options.constraints.emplace_back([&problem](const ParameterValues& given) {
    const List values = values_for(problem, given);
    try {
      return std::ranges::all_of(problem.conditions, [&](const expr::PythonExpression& condition) {
        return is_true(condition.evaluate(values));
      });
    } catch (const FormatError&) {
      return false;  // counting has shown that a later condition rules these values out
    }
  });
  return options;
}

List values_for(const Problem& problem, const ParameterValues& values) {
  List list;
  list.reserve(problem.parameters.size());
  for (const ProblemParameter& parameter : problem.parameters) {
    list.push_back(value_for(parameter, values.at(parameter.name)));
  }
  return list;
}

std::int64_t blocks_in(const ProblemDimension& dimension, const List& values) {
  // Rounding up at each division comes to the same, and cannot overflow.
  std::int64_t blocks = dimension.extent.count(values, 1);
  for (const expr::PythonExpression& divisor : dimension.divisors) {
    blocks = (blocks - 1) / divisor.count(values, 1) + 1;
  }
  return blocks;
}

Shape shape_of(const Problem& problem, const List& values) {
  const auto blocks = [&](std::size_t d) { return blocks_in(problem.dimensions[d], values); };
  const auto threads = [&](std::size_t d) { return problem.dimensions[d].block.count(values, 1); };
  const std::size_t shared = problem.shared_bytes ? problem.shared_bytes->count(values, 0) : 0;
  return grid({blocks(0), blocks(1), blocks(2)}, {threads(0), threads(1), threads(2)})
      .shared_bytes(shared + problem.local_bytes);
}

std::string launch_obstacle(const Problem& problem, const List& values) {
  constexpr std::int64_t most_threads = 1024;
  try {
    const auto shape = shape_of(problem, values).data();
    if (exceeds(shape.block, {most_threads, most_threads, 64}) ||
        shape.block.count() > most_threads) {
      return cat("a block of ", to_text(shape.block), " is too large");
    }
    return exceeds(shape.extent, {INT32_MAX, UINT16_MAX, UINT16_MAX})
               ? cat("a grid of ", to_text(shape.extent), " is too large")
               : "";
  } catch (const FormatError& error) {
    return error.what();
  }
}

std::set<std::size_t> grid_uses(const ProblemDimension& dimension) {
  std::set<std::size_t> uses = dimension.extent.uses();
  for (const expr::PythonExpression& divisor : dimension.divisors) {
    uses.merge(divisor.uses());
  }
  return uses;
}

std::set<std::size_t> launch_uses(const Problem& problem) {
  auto uses = problem.shared_bytes ? problem.shared_bytes->uses() : std::set<std::size_t>{};
  for (const ProblemDimension& dimension : problem.dimensions) {
    uses.merge(grid_uses(dimension));
    uses.merge(dimension.block.uses());
  }
  return uses;
}

}  // namespace hone::cli
