#include "ptx/analyses/differences.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone::ptx {
namespace {

// A larger negative factor is a reciprocal, by which a compiler divides.
constexpr std::int64_t largest_stride = std::int64_t{1} << 24;

bool is_negative(const Operand& operand) {
  return operand.text.starts_with('-') || std::ranges::any_of(operand.parts, is_negative);
}

bool is_negative_stride(const Operand& factor) {
  const std::int64_t value = factor.integer().value_or(0);
  return value < 0 && value >= -largest_stride;
}

bool subtracts(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const auto inputs = instruction.inputs();
  return is_one_of(operation, {"sub", "not", "neg"}) ||
         (is_one_of(operation, {"add", "xor", "or", "mad"}) && is_negative(inputs.back())) ||
         (is_one_of(operation, {"mul", "mad"}) && std::ranges::any_of(inputs, is_negative_stride));
}

/// Whether it takes from a number what was computed from that number, as `x - x / 7 * 7` does.
bool is_remainder(const Function& function, const Instruction& instruction, const Dataflow& flow) {
  const auto inputs = instruction.inputs();
  const bool is_sub = instruction.operation() == "sub";
  const Operand& dividend = is_sub ? inputs.front() : inputs.back();
  const Operand& multiple = is_sub ? inputs.back() : inputs.front();
  return (is_sub || instruction.operation() == "mad") &&
         flow.reach(flow.values(function, dividend)).includes(function, multiple);
}

Dataflow::Reach find_differences(const Functions& functions, const Dataflow& flow) {
  std::vector<Dataflow::Value> sources;
  std::vector<Dataflow::Value> stops;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    if (instruction.operands.size() < 2 || !instruction.has_result() ||
        contains(instruction.opcode, ".f") || contains(instruction.opcode, ".bf")) {
      return;
    }
    const auto add_to = [&](std::vector<Dataflow::Value>& values) {
      std::ranges::copy(flow.values(function, instruction.operands.front()),
                        std::back_inserter(values));
    };
    if (subtracts(instruction)) {
      add_to(is_remainder(function, instruction, flow) ? stops : sources);
    } else if (is_one_of(instruction.operation(), {"min", "max", "rem"}) &&
               std::ranges::none_of(instruction.inputs(), is_negative)) {
      add_to(stops);
    }
  });
  return flow.reach(std::move(sources), stops);
}

}  // namespace

Differences::Differences(const Functions& functions, const Dataflow& flow)
    : reach_(find_differences(functions, flow)) {}

bool Differences::includes(const Function& function, const Operand& address) const {
  return is_negative(address) || reach_.includes(function, address);
}

}  // namespace hone::ptx
