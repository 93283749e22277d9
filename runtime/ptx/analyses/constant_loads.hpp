#pragma once

#include <map>

#include "model/source.hpp"
#include "ptx/parameter_loads.hpp"

namespace hone::ptx {

/// The user's __constant__ variables in a module, which must outlive it.
class ConstantVariables {
 public:
  struct Variable {
    const Declaration* declaration = nullptr;
    std::string name;  ///< as the source has it
  };

  explicit ConstantVariables(const Module& module);

  /// By variable_key(); null if the module has none.
  [[nodiscard]] const Variable* find(std::size_t key) const;
  /// A load from a fixed place in one of them. Its position is the variable's key.
  [[nodiscard]] std::optional<ParameterLoad> as_load(const Instruction& instruction) const;

 private:
  std::map<std::size_t, Variable> variables_;
  std::map<std::string_view, std::size_t> keys_;  ///< by symbol
};

/// What the kernel so loads and then computes with as an integer, in the order of the loads.
[[nodiscard]] std::vector<Constant> integer_constants(const Module& module, const Function& kernel);

}  // namespace hone::ptx
