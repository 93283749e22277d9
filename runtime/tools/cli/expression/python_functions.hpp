#pragma once

#include <cstddef>
#include <string_view>

#include "tools/cli/expression/python_value.hpp"

namespace hone::cli::python {

struct Function {
  std::string_view name;
  std::size_t fewest = 1;  ///< arguments
  std::size_t most = 1;
  Value (*call)(const List& arguments, Steps& steps) = nullptr;
};

/// Throws FormatError, which lists those that there are.
[[nodiscard]] const Function& find_function(std::string_view name);

}  // namespace hone::cli::python
