#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "hone/parameters.hpp"

namespace hone::cli {

inline constexpr std::size_t max_parameter_values = 65535;

[[nodiscard]] bool is_identifier(const std::string& text);

/// Each word is NAME=V1,V2,..., as --param takes it. Throws UsageError.
[[nodiscard]] std::vector<UserParameter> parse_parameters(const std::vector<std::string>& words);

/// Visits the first `most` combinations of values, starting with the baseline.
void for_each_combination(const std::vector<UserParameter>& parameters, std::size_t most,
                          const std::function<void(const ParameterValues&)>& visit);

}  // namespace hone::cli
