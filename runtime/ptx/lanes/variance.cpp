#include "ptx/lanes/variance.hpp"

#include <utility>

namespace hone::ptx {
namespace {

/// There is one carry flag for all lanes, and a table of branches names the first copy's labels.
bool can_be_copied(const Instruction& instruction) {
  return !instruction.has("cc") &&
         !is_one_of(instruction.operation(), {"addc", "subc", "madc", "brx"});
}

bool has_effect(const Instruction& instruction) {
  return instruction.operation() == "call" ||
         instruction.meaning.is(atomic | textures | writes_anywhere) ||
         std::ranges::any_of(instruction.meaning.accesses, [](const Access& access) {
           return access.writes && access.space != StateSpace::local;
         });
}

/// The end of the statement that starts there, or of the scope that does.
std::size_t end_of_unit(const Body& body, std::size_t at) {
  int depth = 0;
  do {
    if (const auto* brace = std::get_if<Brace>(&body[at])) {
      depth += *brace == Brace::open ? 1 : -1;
    }
  } while (++at < body.size() && depth > 0);
  return at;
}

}  // namespace

std::optional<Variances> Variances::of(const Body& body, const Lanes& lanes) {
  Variances made;
  for (std::size_t begin = 0, end = 0; begin < body.size(); begin = end) {
    end = end_of_unit(body, begin);
    const auto* declaration = std::get_if<Declaration>(&body[begin]);
    if (declaration != nullptr && (declaration->has(".reg") || declaration->has(".local"))) {
      made.declarations_.push_back(declaration);
      if (declaration->has(".local")) {
        made.names_[declaration->name] = by_lane;
      }
    }
    // Lanes would share a call's .param variables, unless a scope holds them.
    if ((declaration != nullptr && declaration->has(".param")) ||
        !made.add_unit(std::span(body).subspan(begin, end - begin))) {
      return std::nullopt;
    }
  }
  for (const Seed& seed : lanes.seeds) {
    Variance& variance = made.names_[seed.name];
    variance = static_cast<Variance>(variance | (seed.lane.column != 0 ? by_column : same) |
                                     (seed.lane.row != 0 ? by_row : same));
  }
  made.spread();
  return made;
}

bool Variances::add_unit(std::span<const Statement> statements) {
  Unit& unit = units_.emplace_back(Unit{statements});
  const bool is_scope = statements.size() > 1;
  for (const Statement& statement : statements) {
    const auto* instruction = std::get_if<Instruction>(&statement);
    const auto* inner = is_scope ? std::get_if<Declaration>(&statement) : nullptr;
    const bool hides_name =
        inner != nullptr && std::ranges::any_of(declarations_, [&](const Declaration* outer) {
          return declares(*outer, inner->name) || declares(*inner, outer->name) ||
                 outer->name == inner->name;
        });
    if (hides_name || (is_scope && std::holds_alternative<Label>(statement)) ||
        (instruction != nullptr &&
         (!can_be_copied(*instruction) || (is_scope && is_jump(*instruction))))) {
      return false;
    }
    if (instruction != nullptr) {
      add_instruction(*instruction, unit);
    }
  }
  return true;
}

void Variances::add_instruction(const Instruction& instruction, Unit& unit) const {
  unit.has_effect |= has_effect(instruction);
  if (instruction.predicate && is_own(instruction.predicate->name)) {
    unit.inputs.push_back(instruction.predicate->name);
  }
  for (const Operand& operand : instruction.operands) {
    const bool is_result = &operand == instruction.operands.data() && instruction.has_result();
    std::ranges::copy_if(operand.names(),
                         std::back_inserter(is_result ? unit.results : unit.inputs),
                         [&](std::string_view name) { return is_own(name); });
  }
}

void Variances::spread() {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Unit& unit : units_) {
      const Variance variance = of_unit(unit);
      for (const std::string_view result : unit.results) {
        if (of_name(result) != variance) {
          names_[std::string(result)] = variance;
          has_grown = true;
        }
      }
    }
  }
}

bool Variances::is_own(std::string_view name) const {
  return std::ranges::any_of(
      declarations_, [&](const Declaration* declared) { return declares(*declared, name); });
}

Variance Variances::of_name(std::string_view name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? same : found->second;
}

Variance Variances::of_unit(const Unit& unit) const {
  unsigned variance = unit.has_effect ? by_lane : same;
  for (const auto* names : {&unit.inputs, &unit.results}) {
    for (const std::string_view name : *names) {
      variance |= of_name(name);
    }
  }
  return static_cast<Variance>(variance);
}

}  // namespace hone::ptx
