#include "emulator/decode.hpp"

#include <ranges>
#include <stdexcept>

#include "ptx/editing.hpp"
#include "support/text.hpp"

namespace hone::test::emulator {
namespace {

using ptx::Declaration;
using ptx::Function;
using ptx::Operand;

/// What a register holds before it is set.
constexpr Value rubbish = 0xdead'beef'dead'beef;

class Decoder {
 public:
  explicit Decoder(const ptx::Module& module) : module_(module) {
    code_.initial.resize(index_slots);
    scopes_.emplace_back();
    for (const Declaration* variable : ptx::each<Declaration>(module.items)) {
      declare(*variable);
    }
  }

  Code run(const Function& kernel) && {
    // A function comes before those that call it.
    for (const Function* function : ptx::each<Function>(module_.items)) {
      if (!function->is_kernel() || function == &kernel) {
        add(*function);
      }
    }
    code_.entry = entries_.at(kernel.name).start;
    code_.parameters = entries_.at(kernel.name).parameters;
    return std::move(code_);
  }

 private:
  struct Scope {
    std::vector<const Declaration*> registers;
    std::map<std::string, Slot> slots;
    std::map<std::string, Variable> variables;
    std::map<std::string, std::size_t> labels;
    std::map<std::size_t, std::string> jumps;  ///< that have no target yet
  };

  struct Entry {
    std::size_t start = 0;
    std::vector<Variable> parameters;
    std::vector<Variable> results;
  };

  Variable declare(const Declaration& declaration) {
    if (declaration.has(".reg")) {
      scopes_.back().registers.push_back(&declaration);
      return {};
    }
    const bool is_shared = declaration.has(".shared");
    const std::uint64_t start = is_shared ? code_.shared_bytes : code_.own.size();
    const Variable variable{(is_shared ? shared_base : own_base) + start, declaration.size()};
    const std::uint64_t end = start + (variable.size + 15) / 16 * 16;
    if (is_shared) {
      code_.shared_bytes = end;
    } else {
      code_.own.resize(end, declaration.has(".const") ? 0 : unset_byte);
    }
    if (declaration.initializer) {
      if (!declaration.has(".b8")) {
        throw std::runtime_error("the emulator takes initial values only as bytes");
      }
      std::ranges::transform(
          declaration.initializer->parts, &code_.own.at(start),
          [](const Operand& byte) { return static_cast<std::uint8_t>(byte.integer().value()); });
    }
    return scopes_.back().variables[declaration.name] = variable;
  }

  Slot constant(Value value) {
    code_.initial.push_back(value);
    return code_.initial.size() - 1;
  }

  [[nodiscard]] std::optional<Variable> find_variable(const std::string& name) const {
    for (const Scope& scope : std::views::reverse(scopes_)) {
      if (const auto found = scope.variables.find(name); found != scope.variables.end()) {
        return found->second;
      }
    }
    return std::nullopt;
  }

  Slot slot_of(const std::string& name) {
    Slot index = 0;
    for (const char* special : {"%tid.", "%ntid.", "%ctaid.", "%nctaid."}) {
      if (name.starts_with(special)) {
        return index + (name.back() - 'x');
      }
      index += 3;
    }
    for (Scope& scope : std::views::reverse(scopes_)) {
      if (std::ranges::any_of(scope.registers,
                              [&](auto* some) { return ptx::declares(*some, name); })) {
        return scope.slots.contains(name) ? scope.slots[name]
                                          : scope.slots[name] = constant(rubbish);
      }
    }
    if (const auto variable = find_variable(name)) {
      return constant(variable->address);
    }
    throw std::runtime_error("the PTX does not declare " + name);
  }

  Slot slot_of(const Operand& operand) {
    const std::string& text = operand.text;
    if (operand.kind != Operand::Kind::number) {
      return slot_of(text);
    }
    return constant(text.starts_with("0f") || text.starts_with("0d")
                        ? std::stoull(text.substr(2), nullptr, 16)
                        : static_cast<Value>(operand.integer().value()));
  }

  void read_access(const Operand& address, const Operand& values, Step& step) {
    const ptx::Place place = ptx::as_place(address).value();
    step.inputs[0] = slot_of(std::string(place.name));
    step.offset = place.offset;
    for (const Operand& value : values.parts.empty() ? std::span(&values, 1) : values.parts) {
      step.values.push_back(slot_of(value));
    }
  }

  void read_call(const ptx::Instruction& call, Step& step) {
    const Entry& callee = entries_.at(std::string(call.callee()));
    step.target = callee.start;
    for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
      step.copies[0].emplace_back(find_variable(call.operands.back().parts.at(i).text).value(),
                                  callee.parameters[i]);
    }
    for (std::size_t i = 0; i < callee.results.size(); ++i) {
      step.copies[1].emplace_back(callee.results[i],
                                  find_variable(call.operands.front().parts.at(i).text).value());
    }
  }

  Step step_of(const ptx::Instruction& instruction) {
    using enum Step::Kind;
    static const std::map<std::string_view, Step::Kind> kinds{
        {"ld", load},   {"st", store},  {"atom", add_atomically}, {"bra", jump},
        {"call", call}, {"ret", leave}, {"bar", barrier},         {"griddepcontrol", none}};
    const auto known = kinds.find(instruction.operation());
    const auto& operands = instruction.operands;
    Step step{known != kinds.end() ? known->second : compute, instruction.opcode};
    step.type = ptx::scalar_type(instruction.opcode);
    if (instruction.predicate) {
      step.predicate = slot_of(instruction.predicate->name);
      step.is_negated = instruction.predicate->is_negated;
    }
    if (step.kind == compute) {
      step.compute = arithmetic_of(instruction);
      step.values = {slot_of(operands.at(0))};
      const std::span inputs =
          operands.at(1).parts.empty() ? instruction.inputs() : operands[1].parts;
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        step.inputs.at(i) = slot_of(inputs[i]);
      }
    } else if (step.kind == load) {
      read_access(operands.at(1), operands.at(0), step);
    } else if (step.kind == store) {
      read_access(operands.at(0), operands.at(1), step);
    } else if (step.kind == add_atomically && instruction.opcode.ends_with(".add.u32")) {
      read_access(operands.at(1), operands.at(2), step);
    } else if (step.kind == add_atomically) {
      throw std::runtime_error("the emulator lacks " + instruction.opcode);
    } else if (step.kind == call) {
      read_call(instruction, step);
    }
    return step;
  }

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const auto& [at, label] : scope.jumps) {
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        code_.steps[at].target = found->second;
      } else {
        scopes_.back().jumps[at] = label;
      }
    }
  }

  void add(const Function& function) {
    Entry& entry = entries_[function.name] = {code_.steps.size()};
    scopes_.emplace_back();
    const auto declared = [&](const Declaration& some) { return declare(some); };
    std::ranges::transform(function.parameters, std::back_inserter(entry.parameters), declared);
    std::ranges::transform(function.results, std::back_inserter(entry.results), declared);
    for (const ptx::Statement& statement : function.body) {
      if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
        if (instruction->operation() == "bra") {
          scopes_.back().jumps[code_.steps.size()] = instruction->operands.at(0).text;
        }
        code_.steps.push_back(step_of(*instruction));
      } else if (const auto* label = std::get_if<ptx::Label>(&statement)) {
        scopes_.back().labels[label->name] = code_.steps.size();
      } else if (const auto* declaration = std::get_if<Declaration>(&statement)) {
        declare(*declaration);
      } else if (const auto* brace = std::get_if<ptx::Brace>(&statement)) {
        if (*brace == ptx::Brace::open) {
          scopes_.emplace_back();
        } else {
          close_scope();
        }
      }
    }
    code_.steps.push_back({Step::Kind::leave, "ret"});
    close_scope();
    if (!scopes_.back().jumps.empty()) {
      throw std::runtime_error("the PTX has no label " + scopes_.back().jumps.begin()->second);
    }
  }

  const ptx::Module& module_;
  Code code_;
  std::vector<Scope> scopes_;
  std::map<std::string, Entry> entries_;
};

}  // namespace

Code decode(const ptx::Module& module, const Function& kernel) {
  return Decoder(module).run(kernel);
}

}  // namespace hone::test::emulator
