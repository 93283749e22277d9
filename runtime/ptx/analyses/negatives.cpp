#include "ptx/analyses/negatives.hpp"

#include <algorithm>

#include "ptx/analyses/remainders.hpp"
#include "ptx/parameter_loads.hpp"

namespace hone::ptx {
namespace {

using Values = std::vector<Dataflow::Value>;

// A larger negative factor is a reciprocal, by which a compiler divides.
constexpr std::int64_t largest_stride = std::int64_t{1} << 24;

bool is_negative(const Operand& operand) {
  return operand.text.starts_with('-') || std::ranges::any_of(operand.parts, is_negative);
}

bool has_natural_constant(const Instruction& instruction) {
  return instruction.operands.back().integer().value_or(-1) >= 0;
}

/// Whether it may make a sign of a lower bit.
bool narrows(const Instruction& instruction) {
  const ScalarType type = scalar_type(instruction.opcode);
  return (instruction.operation() == "shr" && type.kind == 's') ||
         (instruction.operation() == "cvt" && scalar_type(instruction.stem()).size < type.size);
}

bool is_never_negative(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const ScalarType type = scalar_type(instruction.opcode);
  const bool is_unsigned = type.kind == 'u';
  if (operation == "cvt") {
    const ScalarType result = scalar_type(instruction.stem());
    return is_unsigned && result.kind != 'f' && result.size > type.size;
  }
  return (is_unsigned && instruction.stem() == "mul.wide") ||
         (is_unsigned && operation == "ld" && type.size < 4) ||
         ((operation == "and" || (operation == "max" && type.kind == 's')) &&
          has_natural_constant(instruction));
}

/// Whether its result is negative only if a register that it reads is.
bool keeps_sign(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const ScalarType type = scalar_type(instruction.opcode);
  const auto inputs = instruction.inputs();
  if (type.kind == 0 || type.kind == 'f') {
    return false;
  }
  if (operation == "cvt") {
    return type.kind == 'u' || type.size >= 4;  // a short may be one part of a word
  }
  if (operation == "mul") {
    const std::int64_t factor = inputs.back().integer().value_or(0);
    return factor >= 0 || (factor < -largest_stride && !instruction.has("lo"));
  }
  return operation == "and" ||
         (is_one_of(operation, {"mov", "cvta", "add", "mad", "mul24", "mad24", "div", "rem", "shl",
                                "shr", "bfi", "or", "xor", "min", "max", "selp", "popc", "clz"}) &&
          std::ranges::none_of(inputs, is_negative));
}

Dataflow::Reach find_negatives(const Functions& functions, const Dataflow& flow) {
  const auto results = [&](auto selects) { return flow.results(functions, selects); };
  std::set<const Instruction*> remainders;
  for (const Function* function : functions) {
    remainders.merge(find_remainders(*function));
  }
  Values sources = results([&](const Function& function, const Instruction& one) {
    return one.operation() != "setp" && !one.has("pred") && !keeps_sign(one) &&
           !is_never_negative(one) && !(function.is_kernel() && as_parameter_load(function, one)) &&
           !remainders.contains(&one);
  });
  // What was cleared as a wide number may have its sign back as a narrow one.
  const Dataflow::Reach ever = flow.reach(sources);
  std::ranges::copy(results([&](const Function& function, const Instruction& one) {
                      return narrows(one) && ever.includes(function, one.operands[1]);
                    }),
                    std::back_inserter(sources));

  // A register may be set in several places.
  Values others = results(
      [](const Function& /*function*/, const Instruction& one) { return !is_never_negative(one); });
  std::ranges::sort(others);
  Values stops = results(
      [](const Function& /*function*/, const Instruction& one) { return is_never_negative(one); });
  std::erase_if(stops,
                [&](Dataflow::Value value) { return std::ranges::binary_search(others, value); });
  return flow.reach(std::move(sources), stops);
}

}  // namespace

Negatives::Negatives(const Functions& functions, const Dataflow& flow)
    : reach_(find_negatives(functions, flow)) {}

bool Negatives::includes(const Function& function, const Operand& address) const {
  return is_negative(address) || reach_.includes(function, address);
}

}  // namespace hone::ptx
