#include "ptx/analyses/remainders.hpp"

#include "ptx/parameter_loads.hpp"

namespace hone::ptx {
namespace {

constexpr int longest_division = 8;

/// Goes through a body in order, and knows what has set each register where that is certain.
class Setters {
 public:
  explicit Setters(const Function& function) {
    for (const Instruction* instruction : each<Instruction>(function.body)) {
      if (instruction->has_result()) {
        for (const std::string_view name : instruction->operands.front().names()) {
          ++registers_[name].settings;
        }
      }
    }
  }

  void pass_label() { ++labels_; }

  void pass(const Instruction& instruction) {
    if (instruction.has_result()) {
      for (const std::string_view name : instruction.operands.front().names()) {
        registers_[name].last = instruction.predicate ? nullptr : &instruction;
        registers_[name].labels = labels_;
      }
    }
  }

  /// Null if it is not certain.
  [[nodiscard]] const Instruction* of(const Operand& value) const {
    const auto found = registers_.find(value.text);
    return found != registers_.end() &&
                   (found->second.settings == 1 || found->second.labels == labels_)
               ? found->second.last
               : nullptr;
  }

 private:
  struct Register {
    int settings = 0;
    const Instruction* last = nullptr;
    int labels = 0;  ///< before that
  };

  std::map<std::string_view, Register> registers_;
  int labels_ = 0;
};

/// Whether the value comes from `x` alone, with no constant added.
bool is_scaled(const Setters& setters, const Operand& value, const Operand& x,
               int steps = longest_division) {
  const Instruction* const step = setters.of(value);
  if (value == x || step == nullptr || steps == 0) {
    return value == x;
  }
  const bool adds = is_one_of(step->operation(), {"add", "sub"});
  return (adds || is_one_of(step->operation(), {"mul", "div", "shl", "shr", "and", "cvt"})) &&
         std::ranges::all_of(step->inputs(), [&](const Operand& input) {
           return input.integer() ? !adds : is_scaled(setters, input, x, steps - 1);
         });
}

bool has_two_inputs(const Instruction* instruction, std::string_view stem) {
  return instruction != nullptr && instruction->stem() == stem && instruction->inputs().size() == 2;
}

/// Whether the value is `x / d * d`.
bool is_rounded(const Setters& setters, const Operand& value, const Operand& x) {
  const auto divides_by = [&](const Operand& quotient, const Operand& divisor) {
    const Instruction* const division = setters.of(quotient);
    return has_two_inputs(division, "div") && division->inputs()[0] == x &&
           division->inputs()[1] == divisor;
  };
  const Instruction* const product = setters.of(value);
  return has_two_inputs(product, "mul.lo") &&
         (divides_by(product->inputs()[0], product->inputs()[1]) ||
          divides_by(product->inputs()[1], product->inputs()[0]));
}

bool is_remainder(const Setters& setters, const Instruction& instruction) {
  const auto inputs = instruction.inputs();
  if (instruction.stem() == "mad.lo" && inputs.size() == 3) {
    return inputs[1].integer() && is_scaled(setters, inputs[0], inputs[2]);
  }
  return has_two_inputs(&instruction, "sub") && scalar_type(instruction.opcode).kind != 'f' &&
         (is_scaled(setters, inputs[1], inputs[0]) || is_rounded(setters, inputs[1], inputs[0]));
}

}  // namespace

std::set<const Instruction*> find_remainders(const Function& function) {
  std::set<const Instruction*> remainders;
  Setters setters(function);
  for (const Statement& statement : function.body) {
    if (const auto* const instruction = std::get_if<Instruction>(&statement)) {
      if (is_remainder(setters, *instruction)) {
        remainders.insert(instruction);
      }
      setters.pass(*instruction);
    } else if (std::holds_alternative<Label>(statement)) {
      setters.pass_label();
    }
  }
  return remainders;
}

}  // namespace hone::ptx
