#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

// Takes one kernel out of the module of a whole source file.
namespace hone::ptx {

class Extractor {
 public:
  /// It refers to the module.
  explicit Extractor(const Module& module);

  /// The kernel with the functions and variables that it uses, and no line information. The
  /// program's variables lose their initial values, which are the program's to keep.
  [[nodiscard]] Module extract(std::string_view symbol) const;
  /// Those variables with their initial values, and all that these point to.
  [[nodiscard]] Module initial_values(const std::vector<std::string>& variables) const;

 private:
  const Module& module_;
  std::multimap<std::string_view, std::size_t> items_;
};

/// Whether it is a __device__, __constant__ or __managed__ variable of the user's.
[[nodiscard]] bool is_program_variable(const Declaration& declaration);
/// Their symbols, in the module's order.
[[nodiscard]] std::vector<std::string> program_variables(const Module& module);

/// A hash of an extracted kernel that leaves out the names which it defines. nvcc makes those from
/// the rest of the file.
[[nodiscard]] std::string fingerprint(const Module& module);

/// Why an extracted kernel would not do the same from a module of its own; empty if it would.
[[nodiscard]] std::string obstacle_to_moving(const Module& module);

}  // namespace hone::ptx
