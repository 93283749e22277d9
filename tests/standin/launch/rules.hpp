#pragma once

#include <map>
#include <string>
#include <string_view>

namespace standin {

/// What the conditions of a rule may ask about a launch, by name.
using Facts = std::map<std::string_view, double>;

struct Effects {
  double time_us = 100;
  double noise = 0;
  double error = 0;
  double sleep_seconds = 0;
  double spin_seconds = 0;
  bool stray = false;
  bool flush = false;
  bool trap = false;
  bool abort = false;
  bool refuse = false;
};

/// Applies each matching rule in turn; README.md has the syntax. Throws std::invalid_argument for a
/// malformed rule, whether or not it matches.
[[nodiscard]] Effects apply_rules(std::string_view rules, const std::string& kernel,
                                  const Facts& facts);

}  // namespace standin
