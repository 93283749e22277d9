#include "ptx/parameter_loads.hpp"

#include "support/text.hpp"

namespace hone::ptx {

ScalarType scalar_type(std::string_view text) {
  const std::string_view type = text.substr(text.rfind('.') + 1);
  if (type.empty() || !contains("busf", type.substr(0, 1)) ||
      !is_one_of(type.substr(1), {"8", "16", "32", "64"})) {
    return {};
  }
  return {type.front(), static_cast<std::uint32_t>(parse_integer(type.substr(1)).value_or(0) / 8)};
}

std::optional<ParameterLoad> as_parameter_load(const Function& kernel,
                                               const Instruction& instruction) {
  const auto& operands = instruction.operands;
  if (instruction.operation() != "ld" || !instruction.has("param") || operands.size() != 2 ||
      operands[1].parts.size() != 1) {
    return std::nullopt;
  }
  const Operand& place = operands[1].parts.front();
  const bool has_offset = place.parts.size() == 3 && place.parts[1].text == "+";
  const auto offset = has_offset ? place.parts[2].integer() : 0;
  const auto parameter = std::ranges::find(
      kernel.parameters, has_offset ? place.parts[0].text : place.text, &Declaration::name);
  const ScalarType type = scalar_type(instruction.opcode);
  if (parameter == kernel.parameters.end() || !offset || *offset < 0 || type.kind == 0) {
    return std::nullopt;
  }
  return ParameterLoad{static_cast<std::size_t>(parameter - kernel.parameters.begin()),
                       static_cast<std::uint64_t>(*offset), type};
}

}  // namespace hone::ptx
