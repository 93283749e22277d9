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

std::uint64_t extended(std::uint64_t bits, ScalarType type) {
  const unsigned spare = 64 - 8 * type.size;
  return type.kind == 's'
             ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare)
             : bits << spare >> spare;
}

std::optional<Place> as_place(const Operand& address) {
  if (!address.is_address() || address.parts.size() != 1) {
    return std::nullopt;
  }
  const Operand& sum = address.parts.front();
  const bool has_offset = sum.parts.size() == 3 && sum.parts[1].text == "+";
  const Operand& base = has_offset ? sum.parts[0] : sum;
  const auto offset = has_offset ? sum.parts[2].integer() : 0;
  return base.kind == Operand::Kind::name && offset ? std::optional(Place{base.text, *offset})
                                                    : std::nullopt;
}

std::optional<ParameterLoad> as_parameter_load(const Function& kernel,
                                               const Instruction& instruction) {
  const auto& operands = instruction.operands;
  const auto place =
      instruction.operation() == "ld" && instruction.has("param") && operands.size() == 2
          ? as_place(operands[1])
          : std::nullopt;
  if (!place) {
    return std::nullopt;
  }
  const auto parameter = std::ranges::find(kernel.parameters, place->name, &Declaration::name);
  const ScalarType type = scalar_type(instruction.opcode);
  if (parameter == kernel.parameters.end() || place->offset < 0 || type.kind == 0) {
    return std::nullopt;
  }
  return ParameterLoad{static_cast<std::size_t>(parameter - kernel.parameters.begin()),
                       static_cast<std::uint64_t>(place->offset), type};
}

std::vector<std::pair<ParameterLoad, const Operand*>> parameter_words(
    const Function& kernel, const Instruction& instruction) {
  std::vector<std::pair<ParameterLoad, const Operand*>> words;
  if (auto load = as_parameter_load(kernel, instruction)) {
    const Operand& result = instruction.operands.front();
    for (const Operand& target : result.parts.empty() ? std::span(&result, 1) : result.parts) {
      words.emplace_back(*load, &target);
      load->offset += load->type.size;
    }
  }
  return words;
}

}  // namespace hone::ptx
