#pragma once

#include <cstdint>
#include <vector>

#include "hone/argument.hpp"
#include "hone/report.hpp"
#include "hone/settings.hpp"
#include "tools/cli/command.hpp"

// `hone tune PROBLEM.json`
namespace hone::cli {

/// What either form of `hone tune` has found.
struct Tuning {
  Report report;
  std::vector<Parameter> signature;
  std::vector<UserParameter> parameters;
  Mode mode = Mode::tune;
};

[[nodiscard]] Tuning tune_problem(const Given& given, Settings settings, std::uint64_t seed);

/// For --dry-run. It compiles nothing and needs no GPU.
[[nodiscard]] Result describe_problem(const Given& given);

}  // namespace hone::cli
