#include <spdlog/fmt/fmt.h>

#include "hone/error.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "ptx/parameter_loads.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// The known bytes of the parameters, by position and offset.
using KnownBytes = std::map<std::pair<std::size_t, std::uint64_t>, std::uint8_t>;

KnownBytes read_folds(const Function& kernel, std::span<const std::int64_t> arguments) {
  KnownBytes known;
  for (; !arguments.empty(); arguments = arguments.subspan(4)) {
    const auto word = [&](std::size_t i) { return static_cast<std::uint64_t>(arguments[i]); };
    if (arguments.size() < 4 || word(0) >= kernel.parameters.size() || word(2) > sizeof word(3) ||
        word(1) > kernel.parameters[word(0)].size() ||
        word(1) + word(2) > kernel.parameters[word(0)].size()) {
      throw CompileError(
          "fold-arguments takes the position, offset, size and bits of numbers in the parameters");
    }
    for (std::uint64_t i = 0; i < word(2); ++i) {
      known[{word(0), word(1) + i}] = static_cast<std::uint8_t>(word(3) >> 8 * i);
    }
  }
  return known;
}

std::optional<std::uint64_t> loaded_bits(const KnownBytes& known, const ParameterLoad& load) {
  std::uint64_t bits = 0;
  for (std::uint64_t i = 0; i < load.type.size; ++i) {
    const auto byte = known.find({load.position, load.offset + i});
    if (byte == known.end()) {
      return std::nullopt;
    }
    bits |= std::uint64_t{byte->second} << 8 * i;
  }
  return extended(bits, load.type);
}

/// A load may fill a register that is wider than its own type.
ScalarType type_of_register(const Function& kernel, std::string_view name) {
  for (const Declaration* declared : each<Declaration>(kernel.body)) {
    if (declared->has(".reg") && declares(*declared, name)) {
      return scalar_type(declared->qualifiers.back().name);
    }
  }
  return {};
}

/// What sets the register as that load would, if its value is known.
std::optional<Instruction> as_constant(const Function& kernel, const KnownBytes& known,
                                       const ParameterLoad& load, const Operand& result) {
  const ScalarType target = type_of_register(kernel, result.text);
  const auto loaded = loaded_bits(known, load);
  if (!loaded || target.size < 2 || (load.type.kind == 'f' && load.type.size != target.size)) {
    return std::nullopt;
  }
  const std::uint64_t bits = extended(*loaded, {'u', target.size});
  // The analysis of fusion knows a floating-point constant by its spelling.
  const bool is_real = (load.type.kind == 'f' || target.kind == 'f') && target.size >= 4;
  const Operand constant{Operand::Kind::number, !is_real ? fmt::format("0x{:X}", bits)
                                                : target.size == 4
                                                    ? fmt::format("0f{:08X}", bits)
                                                    : fmt::format("0d{:016X}", bits)};
  return Instruction{cat(is_real ? "mov.f" : "mov.b", 8 * target.size), {result, constant}};
}

/// What takes a statement's place. A vector load stays, unless all of it is known.
Body folded(const Function& kernel, const KnownBytes& known, const Statement& statement) {
  const auto* const instruction = std::get_if<Instruction>(&statement);
  auto load = instruction != nullptr ? as_parameter_load(kernel, *instruction) : std::nullopt;
  if (!load) {
    return {statement};
  }
  const Operand& target = instruction->operands.front();
  const std::span results = target.parts.empty() ? std::span(&target, 1) : target.parts;
  Body statements;
  for (const Operand& result : results) {
    if (auto constant = as_constant(kernel, known, *load, result)) {
      constant->predicate = instruction->predicate;
      statements.emplace_back(std::move(*constant));
    }
    load->offset += load->type.size;
  }
  if (statements.size() != results.size()) {
    statements.insert(statements.begin(), statement);
  }
  return statements;
}

}  // namespace

/// Takes {position, offset, size, bits} for each number in the parameters that is to be a constant.
/// The launch still passes it, so any use that is not a plain load stays right.
void fold_arguments(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  const KnownBytes known = read_folds(kernel, arguments);
  Body body;
  for (const Statement& statement : kernel.body) {
    std::ranges::move(folded(kernel, known, statement), std::back_inserter(body));
  }
  kernel.body = std::move(body);
  divide_by_constants(kernel);
}

}  // namespace hone::ptx
