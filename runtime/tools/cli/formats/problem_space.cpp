#include "tools/cli/formats/problem_space.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/formats/problem_launch.hpp"

namespace hone::cli {
namespace {

using expr::List;
using expr::Steps;

// What an exception costs, in steps.
constexpr std::size_t failure_steps = 1000;

struct Rule {
  std::set<std::size_t> uses;
  std::function<bool(const List&, Steps&)> holds;
};

/// Parameters that rules tie together. Groups combine freely, so each is walked by itself.
struct Group {
  std::vector<std::size_t> parameters;
  /// The rules that can be checked once so many of the parameters have values.
  std::vector<std::vector<Rule>> rules{1};

  [[nodiscard]] bool has(std::size_t parameter) const {
    return std::ranges::count(parameters, parameter) != 0;
  }

  void add(const Rule& rule) {
    std::size_t level = 0;
    for (const std::size_t parameter : rule.uses) {
      if (!has(parameter)) {
        parameters.push_back(parameter);
        rules.emplace_back();
      }
      level = std::max<std::size_t>(
          level, std::ranges::find(parameters, parameter) - parameters.begin() + 1);
    }
    rules[level].push_back(rule);
  }
};

std::vector<Rule> conditions_of(const Problem& problem) {
  std::vector<Rule> rules;
  rules.reserve(problem.conditions.size());
  for (const expr::PythonExpression& condition : problem.conditions) {
    rules.push_back({condition.uses(), [&condition](const List& values, Steps& steps) {
                       return is_true(condition.evaluate(values, steps));
                     }});
  }
  return rules;
}

/// The last group has the rules that use no parameter.
std::vector<Group> groups_of(std::size_t parameters, std::vector<Rule> rules) {
  std::vector<std::size_t> group_of(parameters);
  std::iota(group_of.begin(), group_of.end(), 0);
  for (const Rule& rule : rules) {
    for (const std::size_t parameter : rule.uses) {
      const std::size_t from = group_of[parameter];
      const std::size_t to = group_of[*rule.uses.begin()];
      std::ranges::replace(group_of, from, to);
    }
  }
  // Small rules first, since they prune soonest.
  std::ranges::stable_sort(rules, {}, [](const Rule& rule) { return rule.uses.size(); });
  std::vector<Group> groups(parameters + 1);
  for (const Rule& rule : rules) {
    groups[rule.uses.empty() ? parameters : group_of[*rule.uses.begin()]].add(rule);
  }
  for (std::size_t parameter = 0; parameter < parameters; ++parameter) {
    if (Group& group = groups[group_of[parameter]]; !group.has(parameter)) {
      group.parameters.push_back(parameter);
      group.rules.emplace_back();
    }
  }
  return groups;
}

class Walk {
 public:
  Walk(const Problem& problem, std::size_t most_steps)
      : problem_(problem), values_(problem.parameters.size()), most_steps_(most_steps) {}

  /// How many combinations keep the group's rules, up to `enough`. It then stays at the last.
  std::uint64_t count(const Group& group, std::uint64_t enough, std::size_t level = 0,
                      std::exception_ptr failure = nullptr) {
    ++steps_;
    if (!passes(group.rules[level], failure)) {
      return 0;
    }
    if (level == group.parameters.size()) {
      if (failure) {
        std::rethrow_exception(failure);
      }
      return 1;
    }
    std::uint64_t found = 0;
    for (const expr::Value& value : problem_.parameters[group.parameters[level]].values) {
      values_[group.parameters[level]] = value;
      found += count(group, enough - found, level + 1, failure);
      if (found == enough || gave_up()) {
        break;
      }
    }
    return found;
  }

  [[nodiscard]] bool gave_up() const { return steps_ > most_steps_; }
  [[nodiscard]] const List& values() const { return values_; }

 private:
  bool passes(const std::vector<Rule>& rules, std::exception_ptr& failure) {
    for (const Rule& rule : rules) {
      Steps steps;
      bool holds = true;
      try {
        holds = rule.holds(values_, steps);
      } catch (const FormatError&) {
        failure = failure ? failure : std::current_exception();
        steps_ += failure_steps;
      }
      steps_ += steps.taken();
      if (!holds || gave_up()) {
        return false;
      }
    }
    return true;
  }

  const Problem& problem_;
  List values_;
  std::size_t most_steps_;
  std::size_t steps_ = 0;
};

/// Nothing if there is none.
std::optional<List> first_that_keeps(const Problem& problem, std::vector<Rule> rules,
                                     std::size_t most_steps) {
  Walk walk(problem, most_steps);
  for (const Group& group : groups_of(problem.parameters.size(), std::move(rules))) {
    if (walk.count(group, 1) != 0) {
      continue;
    }
    if (walk.gave_up()) {
      throw FormatError(cat("found no baseline in ", most_steps,
                            " steps; give each parameter a Default that keeps the conditions"));
    }
    return std::nullopt;
  }
  return walk.values();
}

}  // namespace

std::optional<std::uint64_t> count_configurations(const Problem& problem, std::size_t most_steps) {
  Walk walk(problem, most_steps);
  std::uint64_t product = 1;
  for (const Group& group : groups_of(problem.parameters.size(), conditions_of(problem))) {
    if (__builtin_mul_overflow(product, walk.count(group, UINT64_MAX), &product) ||
        walk.gave_up()) {
      return std::nullopt;
    }
  }
  return product;
}

List find_baseline(const Problem& problem, std::size_t most_steps) {
  std::vector<Rule> rules = conditions_of(problem);
  const std::optional<List> first = first_that_keeps(problem, rules, most_steps);
  if (!first) {
    throw FormatError("no configuration keeps all the conditions");
  }
  const std::string obstacle = launch_obstacle(problem, *first);
  if (obstacle.empty()) {
    return *first;
  }
  rules.push_back({launch_uses(problem), [&](const List& values, Steps& steps) {
                     steps.take(failure_steps);
                     return launch_obstacle(problem, values).empty();
                   }});
  if (auto launchable = first_that_keeps(problem, std::move(rules), most_steps)) {
    return std::move(*launchable);
  }
  throw FormatError("no configuration can be launched; in the first, " + obstacle);
}

}  // namespace hone::cli
