#include "ptx/analyses/constant_loads.hpp"

#include <set>

#include "model/constants.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "support/demangle.hpp"

namespace hone::ptx {
namespace {

/// A load's own type does not tell, since floats, pointers and handles are loaded as integers too.
std::set<std::string_view> registers_in_integer_arithmetic(const Function& kernel) {
  std::set<std::string_view> registers;
  for (const Instruction* instruction : each<Instruction>(kernel.body)) {
    const char kind = scalar_type(instruction->opcode).kind;
    if (kind != 0 && kind != 'f' &&
        is_one_of(instruction->operation(),
                  {"add", "sub", "mul", "mad", "mul24", "mad24", "div", "rem", "min",  "max",
                   "neg", "abs", "and", "or",  "xor",   "not",   "shl", "shr", "setp", "cvt"})) {
      std::ranges::copy(instruction->names_read(), std::inserter(registers, registers.end()));
    }
  }
  return registers;
}

}  // namespace

ConstantVariables::ConstantVariables(const Module& module) {
  for (const Declaration* declaration : each<Declaration>(module.items)) {
    if (declaration->has(".const") && !is_compilers_own(declaration->name)) {
      const std::string name = source_name(declaration->name);
      const auto key = static_cast<std::size_t>(variable_key(name));
      if (variables_.emplace(key, Variable{declaration, name}).second) {
        keys_.emplace(declaration->name, key);
      }
    }
  }
}

const ConstantVariables::Variable* ConstantVariables::find(std::size_t key) const {
  const auto found = variables_.find(key);
  return found != variables_.end() ? &found->second : nullptr;
}

std::optional<ParameterLoad> ConstantVariables::as_load(const Instruction& instruction) const {
  const auto& operands = instruction.operands;
  const auto place =
      instruction.operation() == "ld" && instruction.has("const") && operands.size() == 2
          ? as_place(operands[1])
          : std::nullopt;
  const ScalarType type = scalar_type(instruction.opcode);
  if (!place || place->offset < 0 || type.kind == 0 || !keys_.contains(place->name)) {
    return std::nullopt;
  }
  return ParameterLoad{keys_.at(place->name), static_cast<std::uint64_t>(place->offset), type};
}

std::vector<Constant> integer_constants(const Module& module, const Function& kernel) {
  const ConstantVariables variables(module);
  std::optional<std::set<std::string_view>> integers;
  std::vector<Constant> constants;
  for (const Instruction* instruction : each<Instruction>(kernel.body)) {
    auto load = variables.as_load(*instruction);
    if (!load) {
      continue;
    }
    if (!integers) {
      integers = registers_in_integer_arithmetic(kernel);
    }
    const auto& [declaration, name] = *variables.find(load->position);
    const Operand& result = instruction->operands.front();
    for (const Operand& target : result.parts.empty() ? std::span(&result, 1) : result.parts) {
      const Constant constant{name, static_cast<std::uint32_t>(load->offset), load->type.size,
                              load->type.size == declaration->size()};
      load->offset += load->type.size;
      const auto starts_alike = [&](const Constant& other) {
        return other.variable == constant.variable && other.offset == constant.offset;
      };
      if (integers->contains(target.text) &&
          load->offset <= std::min(declaration->size(), foldable_constant_bytes) &&
          std::ranges::none_of(constants, starts_alike)) {
        constants.push_back(constant);
      }
    }
  }
  return constants;
}

}  // namespace hone::ptx
