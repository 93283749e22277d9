#include "ptx/division.hpp"

#include <bit>

#include "ptx/editing.hpp"
#include "ptx/parameter_loads.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

__extension__ using Unsigned128 = unsigned __int128;

/// The registers that are set just once, to an integer that follows from literals.
class Constants {
 public:
  explicit Constants(const Function& function) {
    const auto instructions = each<Instruction>(function.body);
    std::map<std::string_view, int> writes;
    for (const Instruction* instruction : instructions) {
      // Whatever the instruction is, it sets no register but those of its first operand.
      for (const std::string_view name :
           instruction->operands.empty() || instruction->operands[0].is_address()
               ? std::vector<std::string_view>()
               : instruction->operands[0].names()) {
        ++writes[name];
      }
    }
    for (const Instruction* instruction : instructions) {
      if (const auto value = result_of(*instruction);
          value && writes[instruction->operands[0].text] == 1) {
        values_[instruction->operands[0].text] = *value;
      }
    }
  }

  /// As an operand of that type, extended to 64 bits.
  [[nodiscard]] std::optional<std::uint64_t> of(const Operand& operand, ScalarType type) const {
    if (const auto literal = operand.integer()) {
      return extended(static_cast<std::uint64_t>(*literal), type);
    }
    const auto found = values_.find(operand.text);
    return found != values_.end() ? std::optional(extended(found->second, type)) : std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> result_of(const Instruction& instruction) const {
    const ScalarType type = scalar_type(instruction.opcode);
    const auto& operands = instruction.operands;
    if (type.size == 0 || type.kind == 'f' || instruction.predicate || operands.size() < 2 ||
        operands[0].kind != Operand::Kind::name) {
      return std::nullopt;
    }
    const std::string_view stem = instruction.stem();
    const auto a = of(operands[1], type);
    if (a && (stem == "mov" || is_one_of(stem, {"cvt.s32", "cvt.u32", "cvt.s64", "cvt.u64"}))) {
      return stem == "mov" ? *a : extended(*a, scalar_type(stem));
    }
    const auto b = of(operands.back(), type);
    return a && b && operands.size() == 3 ? combined(stem, *a, *b, type) : std::nullopt;
  }

  [[nodiscard]] static std::optional<std::uint64_t> combined(std::string_view stem, std::uint64_t a,
                                                             std::uint64_t b, ScalarType type) {
    if (stem == "add" || stem == "sub") {
      return stem == "add" ? a + b : a - b;
    }
    if (stem == "mul.lo" || stem == "mul.wide") {
      return a * b;
    }
    return stem == "shl" && b < 8 * std::uint64_t{type.size} ? std::optional(a << b) : std::nullopt;
  }

  std::map<std::string, std::uint64_t> values_;
};

// Both are from Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
// They take %hone_n, and leave the quotient in %hone_q.

void emit_unsigned_quotient(Body& code, unsigned bits, std::uint64_t divisor) {
  const auto log = static_cast<unsigned>(std::bit_width(divisor - 1));
  if (std::has_single_bit(divisor)) {
    emit(code, "shr.u{} %hone_q, %hone_n, {};", bits, log);
    return;
  }
  const Unsigned128 factor = (((Unsigned128{1} << log) - divisor) << bits) / divisor + 1;
  emit(code, R"(
      mul.hi.u{0} %hone_t, %hone_n, 0x{1:X};
      sub.u{0} %hone_q, %hone_n, %hone_t;
      shr.u{0} %hone_q, %hone_q, 1;
      add.u{0} %hone_q, %hone_q, %hone_t;
      shr.u{0} %hone_q, %hone_q, {2};)",
       bits, static_cast<std::uint64_t>(factor), log - 1);
}

void emit_signed_quotient(Body& code, unsigned bits, std::uint64_t divisor) {
  const unsigned log = std::max(static_cast<unsigned>(std::bit_width(divisor - 1)), 1U);
  const Unsigned128 factor = (Unsigned128{1} << (bits + log - 1)) / divisor + 1;
  emit(code, R"(
      mul.hi.s{0} %hone_q, %hone_n, {1};
      add.s{0} %hone_q, %hone_q, %hone_n;
      shr.s{0} %hone_q, %hone_q, {2};
      shr.s{0} %hone_t, %hone_n, {3};
      sub.s{0} %hone_q, %hone_q, %hone_t;)",
       bits,
       static_cast<std::int64_t>(extended(static_cast<std::uint64_t>(factor), {'s', bits / 8})),
       log - 1, bits - 1);
}

Body by_constant(const Instruction& division, ScalarType type, std::uint64_t divisor) {
  const unsigned bits = 8 * type.size;
  const std::string move = cat("mov.b", bits);
  Body code{Brace::open};
  emit(code, ".reg .b{} %hone_n, %hone_q, %hone_t;", bits);
  code.emplace_back(Instruction{move, {{.text = "%hone_n"}, division.operands[1]}});
  (type.kind == 's' ? emit_signed_quotient : emit_unsigned_quotient)(code, bits, divisor);
  if (division.operation() == "rem" && type.kind == 'u' && std::has_single_bit(divisor)) {
    emit(code, "and.b{} %hone_q, %hone_n, 0x{:X};", bits, divisor - 1);
  } else if (division.operation() == "rem") {
    emit(code, "mul.lo.u{0} %hone_q, %hone_q, 0x{1:X}; sub.u{0} %hone_q, %hone_n, %hone_q;", bits,
         divisor);
  }
  code.emplace_back(
      Instruction{move, {division.operands[0], {.text = "%hone_q"}}, division.predicate});
  code.emplace_back(Brace::close);
  return code;
}

}  // namespace

void divide_by_constants(Function& function) {
  const Constants constants(function);
  Body body;
  for (Statement& statement : function.body) {
    const auto* const instruction = std::get_if<Instruction>(&statement);
    const bool divides =
        instruction != nullptr && instruction->operands.size() == 3 &&
        is_one_of(instruction->opcode, {"div.u32", "div.s32", "div.u64", "div.s64", "rem.u32",
                                        "rem.s32", "rem.u64", "rem.s64"});
    const ScalarType type = divides ? scalar_type(instruction->opcode) : ScalarType();
    const std::uint64_t divisor =
        divides ? constants.of(instruction->operands[2], type).value_or(0) : 0;
    if (static_cast<std::int64_t>(divisor) > 0) {
      std::ranges::move(by_constant(*instruction, type, divisor), std::back_inserter(body));
    } else {
      body.push_back(std::move(statement));
    }
  }
  function.body = std::move(body);
}

}  // namespace hone::ptx
