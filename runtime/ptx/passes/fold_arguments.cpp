#include <spdlog/fmt/fmt.h>

#include "hone/error.hpp"
#include "ptx/parameter_loads.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// A load may fill a register that is wider than its own type.
ScalarType type_of_register(const Function& kernel, std::string_view name) {
  const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (const Declaration* declared : each<Declaration>(kernel.body)) {
    if (declared->has(".reg") && declared->name == (declared->count ? family : name)) {
      return scalar_type(declared->qualifiers.back().name);
    }
  }
  return {};
}

void load_constant(Instruction& instruction, const ParameterLoad& load, ScalarType target,
                   std::uint64_t argument) {
  const unsigned spare = 64 - 8 * load.type.size;
  const std::uint64_t high = argument >> 8 * load.offset << spare;
  std::uint64_t bits = load.type.kind == 's'
                           ? static_cast<std::uint64_t>(static_cast<std::int64_t>(high) >> spare)
                           : high >> spare;
  bits &= ~std::uint64_t{0} >> (64 - 8 * target.size);
  // The analysis of fusion knows a floating-point constant by its spelling.
  const bool is_real = (load.type.kind == 'f' || target.kind == 'f') && target.size >= 4;
  instruction.opcode = cat(is_real ? "mov.f" : "mov.b", 8 * target.size);
  instruction.operands[1] = {Operand::Kind::number, !is_real ? fmt::format("0x{:X}", bits)
                                                    : target.size == 4
                                                        ? fmt::format("0f{:08X}", bits)
                                                        : fmt::format("0d{:016X}", bits)};
}

}  // namespace

/// Takes {position, bits} for each parameter of up to 8 bytes that is to be a constant. The launch
/// still passes it, so any use that is not a plain load stays right.
void fold_arguments(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  std::map<std::size_t, std::uint64_t> values;
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    const auto position = static_cast<std::size_t>(arguments[i]);
    if (i + 1 == arguments.size() || position >= kernel.parameters.size() ||
        kernel.parameters[position].size() > sizeof(std::uint64_t)) {
      throw CompileError("fold-arguments takes pairs of a small parameter's position and its bits");
    }
    values[position] = static_cast<std::uint64_t>(arguments[i + 1]);
  }
  for (Instruction* instruction : each<Instruction>(kernel.body)) {
    const auto load = as_parameter_load(kernel, *instruction);
    if (!load || !values.contains(load->position) ||
        load->offset + load->type.size > kernel.parameters[load->position].size()) {
      continue;
    }
    const ScalarType target = type_of_register(kernel, instruction->operands[0].text);
    if (target.size >= 2 && (load->type.kind != 'f' || load->type.size == target.size)) {
      load_constant(*instruction, *load, target, values[load->position]);
    }
  }
}

}  // namespace hone::ptx
