#include "ptx/known_loads.hpp"

#include <spdlog/fmt/fmt.h>

#include "hone/error.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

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
Body folded(const Function& kernel, const KnownBytes& known, const AsLoad& as_load,
            const Statement& statement) {
  const auto* const instruction = std::get_if<Instruction>(&statement);
  auto load = instruction != nullptr ? as_load(*instruction) : std::nullopt;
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

KnownBytes known_bytes(std::span<const std::int64_t> numbers,
                       const std::function<std::uint64_t(std::size_t)>& size_at) {
  KnownBytes known;
  for (; !numbers.empty(); numbers = numbers.subspan(4)) {
    const auto word = [&](std::size_t i) { return static_cast<std::uint64_t>(numbers[i]); };
    if (numbers.size() < 4 || word(2) == 0 || word(2) > sizeof word(3) ||
        word(1) > size_at(word(0)) || word(1) + word(2) > size_at(word(0))) {
      throw CompileError(
          "a fold takes the position, offset, size and bits of numbers that the kernel has");
    }
    for (std::uint64_t i = 0; i < word(2); ++i) {
      known[{word(0), word(1) + i}] = static_cast<std::uint8_t>(word(3) >> 8 * i);
    }
  }
  return known;
}

void fold_loads(Function& kernel, const KnownBytes& known, const AsLoad& as_load) {
  Body body;
  for (const Statement& statement : kernel.body) {
    std::ranges::move(folded(kernel, known, as_load, statement), std::back_inserter(body));
  }
  kernel.body = std::move(body);
  divide_by_constants(kernel);
}

}  // namespace hone::ptx
