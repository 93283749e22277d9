#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "tools/cli/expression/value.hpp"

namespace hone::cli::expr {

struct Function {
  std::string_view name;
  std::size_t fewest = 1;  ///< arguments
  std::size_t most = 1;
  Value (*call)(const List& arguments, Steps& steps) = nullptr;
};

[[nodiscard]] std::span<const Function> python_functions();
[[nodiscard]] std::span<const Function> option_functions();

}  // namespace hone::cli::expr
