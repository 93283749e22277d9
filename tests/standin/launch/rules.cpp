#include "standin/launch/rules.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace standin {
namespace {

[[noreturn]] void malformed(std::string_view text, std::string_view expected) {
  throw std::invalid_argument("STANDIN_RULES: \"" + std::string(text) + "\" is not " +
                              std::string(expected));
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view part = text.substr(start, end - start);
    if (part.find_first_not_of(" \n") != std::string_view::npos) {
      parts.push_back(part);
    }
    start = end + 1;
  }
  return parts;
}

std::vector<std::string_view> words(std::string_view text) { return split(text, " ,\n"); }

/// Such as "registers<=12", "time*0.5" or, with no operator, "trap".
struct Term {
  std::string_view name;
  std::string_view op;
  double value = 0;
};

Term parse_term(std::string_view text) {
  constexpr std::string_view operators = "=!<>*";
  const std::size_t op = text.find_first_of(operators);
  if (op == std::string_view::npos) {
    return {text};
  }
  const std::size_t start = std::min(text.find_first_not_of(operators, op), text.size());
  const std::string digits(text.substr(start));
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0') {
    malformed(text, "a name, an operator and a number");
  }
  return {text.substr(0, op), text.substr(op, start - op), value};
}

bool holds(std::string_view condition, const Facts& facts) {
  if (condition.starts_with('!')) {
    return !holds(condition.substr(1), facts);
  }
  const auto [name, op, value] = parse_term(condition);
  if (facts.contains(name)) {
    const double fact = facts.at(name);
    const std::map<std::string_view, bool> outcomes{
        {"", fact != 0},     {"=", fact == value},  {"!=", fact != value}, {"<", fact < value},
        {">", fact > value}, {"<=", fact <= value}, {">=", fact >= value}};
    if (outcomes.contains(op)) {
      return outcomes.at(op);
    }
  }
  malformed(condition, "a known condition");
}

void apply_effect(std::string_view effect, Effects& effects) {
  const std::map<std::string_view, bool*> switches{{"stray", &effects.stray},
                                                   {"flush", &effects.flush},
                                                   {"trap", &effects.trap},
                                                   {"abort", &effects.abort},
                                                   {"refuse", &effects.refuse}};
  const std::map<std::string_view, double*> amounts{{"time", &effects.time_us},
                                                    {"noise", &effects.noise},
                                                    {"error", &effects.error},
                                                    {"sleep", &effects.sleep_seconds},
                                                    {"spin", &effects.spin_seconds}};
  const auto [name, op, value] = parse_term(effect);
  if (op.empty() && switches.contains(name)) {
    *switches.at(name) = true;
  } else if (op == "=" && amounts.contains(name)) {
    *amounts.at(name) = value;
  } else if (op == "*" && amounts.contains(name)) {
    *amounts.at(name) *= value;
  } else {
    malformed(effect, "a known effect");
  }
}

// A wildcard never reaches hone's own kernels, which check the others.
bool names(std::string_view pattern, const std::string& kernel) {
  return (pattern.starts_with("hone_") || !kernel.starts_with("hone_")) &&
         fnmatch(std::string(pattern).c_str(), kernel.c_str(), 0) == 0;
}

}  // namespace

Effects apply_rules(std::string_view rules, const std::string& kernel, const Facts& facts) {
  Effects effects;
  for (const std::string_view rule : split(rules, ";")) {
    const std::size_t colon = rule.find(':');
    const std::size_t arrow = rule.find("->", colon);
    const auto patterns = words(rule.substr(0, colon));
    if (arrow == std::string_view::npos || patterns.size() != 1) {
      malformed(rule, "KERNEL: CONDITION... -> EFFECT...");
    }
    bool matches = names(patterns.front(), kernel);
    for (const std::string_view condition : words(rule.substr(colon + 1, arrow - colon - 1))) {
      matches = holds(condition, facts) && matches;
    }
    Effects discarded;
    for (const std::string_view effect : words(rule.substr(arrow + 2))) {
      apply_effect(effect, matches ? effects : discarded);
    }
  }
  return effects;
}

}  // namespace standin
