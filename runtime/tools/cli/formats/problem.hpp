#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/arguments/scalar.hpp"
#include "tools/cli/expression/python_expression.hpp"

// T1, the format for a tuning problem that Kernel Tuner and KTT share.
namespace hone::cli {

struct ProblemParameter {
  std::string name;
  expr::List values;  ///< distinct, and its Default first
};

/// One of x, y and z. The grid is `extent` over the product of `divisors`, rounded up.
struct ProblemDimension {
  expr::PythonExpression block;
  expr::PythonExpression extent;
  std::vector<expr::PythonExpression> divisors;
};

struct ProblemArgument {
  /// A constant is a vector that is also copied to the global of its name; a symbol is only that.
  enum class Memory : std::uint8_t { scalar, vector, constant, symbol };
  enum class Fill : std::uint8_t { value, random, generator, file };

  std::string origin;  ///< for messages
  std::string name;
  Memory memory = Memory::scalar;
  ScalarType type;  ///< of each number; bytes for a custom type
  bool is_custom = false;
  std::size_t bytes = 0;  ///< 0 if the file decides
  Fill fill = Fill::value;
  std::string value;  ///< FillValue, as written
  std::optional<std::uint64_t> seed;
  std::optional<expr::PythonExpression> generator;  ///< over `i`
  std::filesystem::path file;
};

/// Its expressions take one value for each parameter, in order.
struct Problem {
  std::vector<ProblemParameter> parameters;
  std::vector<expr::PythonExpression> conditions;
  std::string kernel;
  std::filesystem::path kernel_file;
  std::string flags;
  std::vector<ProblemDimension> dimensions;
  std::optional<expr::PythonExpression> shared_bytes;
  std::size_t local_bytes = 0;  ///< more dynamic shared memory, from Local arguments
  std::vector<ProblemArgument> arguments;
  std::optional<std::chrono::milliseconds> budget;
  bool is_for_kernel_tuner = false;   ///< its kernel may expect that tuner's macros
  std::vector<std::string> warnings;  ///< what it asks for and hone does not do
};

/// `directory` is where the problem's file is. Reads no other file. Throws FormatError.
[[nodiscard]] Problem read_problem(std::string_view bytes, const std::filesystem::path& directory);

/// Whether the kernel's name holds that parameter, as a template's argument.
[[nodiscard]] bool names_in_kernel(const Problem& problem, const std::string& name);

/// A parameter's value as the kernel sees it.
[[nodiscard]] std::string source_text(const expr::Value& value);

}  // namespace hone::cli
