#pragma once

#include <string>
#include <vector>

#include "bench/measure.hpp"

namespace hone::bench {

/// The table of docs/benchmarks.md, with the machine above it and the mean and any notes below.
[[nodiscard]] std::string to_markdown(const Machine& machine, const std::vector<Result>& results);

/// The same with every trial.
[[nodiscard]] std::string to_json(const Machine& machine, const std::vector<Result>& results);

}  // namespace hone::bench
