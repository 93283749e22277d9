#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "hone/options.hpp"
#include "hone/shape.hpp"
#include "tools/cli/formats/problem.hpp"

// A problem in the library's terms.
namespace hone::cli {

/// Its parameters and conditions, which refer to `problem`.
[[nodiscard]] KernelOptions kernel_options_of(const Problem& problem, const expr::List& baseline);

/// The library's values, as the problem's expressions take them.
[[nodiscard]] expr::List values_for(const Problem& problem, const ParameterValues& values);

/// These two throw FormatError.
[[nodiscard]] Shape shape_of(const Problem& problem, const expr::List& values);
[[nodiscard]] std::int64_t blocks_in(const ProblemDimension& dimension, const expr::List& values);

/// Such as "32x8x1".
[[nodiscard]] std::string to_text(Dim sizes);

/// Why no GPU can launch that shape, or why there is none; else empty.
[[nodiscard]] std::string launch_obstacle(const Problem& problem, const expr::List& values);

/// The parameters that the grid depends on in one dimension, and those that the whole shape does.
[[nodiscard]] std::set<std::size_t> grid_uses(const ProblemDimension& dimension);
[[nodiscard]] std::set<std::size_t> launch_uses(const Problem& problem);

}  // namespace hone::cli
