#include "ptx/analyses/remainders.hpp"

#include <cmath>

#include "ptx/parameter_loads.hpp"

namespace hone::ptx {
namespace {

constexpr int longest_division = 8;
// A reciprocal is rounded up, most of all for a byte.
constexpr double whole = 1.02;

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

/// What an instruction that has a constant multiplies its first input by. NaN for any other.
double factor_of(const Instruction& step) {
  const std::string_view operation = step.operation();
  const ScalarType type = scalar_type(step.opcode);
  const auto bits = step.inputs().back().integer();
  if (!bits || type.size == 0) {
    return NAN;
  }
  const std::uint64_t wide = extended(static_cast<std::uint64_t>(*bits), type);
  const double number = type.kind == 's' ? static_cast<double>(static_cast<std::int64_t>(wide))
                                         : static_cast<double>(wide);
  if (operation == "mul") {
    return step.has("hi") ? number / std::exp2(8 * type.size) : number;
  }
  if (is_one_of(operation, {"shl", "shr"})) {
    return std::exp2(operation == "shl" ? number : -number);
  }
  return operation == "div" && number != 0 ? 1 / number : operation == "and" ? 1 : NAN;
}

/// The value as a multiple of `x`, apart from rounding down. NaN if it is none.
double share_of(const Setters& setters, const Operand& value, const Operand& x,
                int steps = longest_division) {
  const Instruction* const step = setters.of(value);
  if (value == x || step == nullptr || steps == 0 || step->inputs().empty()) {
    return value == x ? 1 : NAN;
  }
  const std::string_view operation = step->operation();
  const double first = share_of(setters, step->inputs().front(), x, steps - 1);
  if (is_one_of(operation, {"add", "sub"})) {
    const double second = share_of(setters, step->inputs().back(), x, steps - 1);
    return operation == "add" ? first + second : first - second;
  }
  return operation == "cvt" ? first : first * factor_of(*step);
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
    const auto factor = inputs[1].integer();
    return factor &&
           -static_cast<double>(*factor) * share_of(setters, inputs[0], inputs[2]) <= whole;
  }
  return has_two_inputs(&instruction, "sub") && scalar_type(instruction.opcode).kind != 'f' &&
         (share_of(setters, inputs[1], inputs[0]) <= whole ||
          is_rounded(setters, inputs[1], inputs[0]));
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
