#include "emulator/arithmetic.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "support/text.hpp"

namespace hone::test::emulator {
namespace {

using ptx::extended;
using ptx::Instruction;
using ptx::ScalarType;
__extension__ using Wide = __int128;

Wide whole(Value value, ScalarType type) {
  const Value bits = extended(value, type);
  return type.kind == 's' ? Wide{static_cast<std::int64_t>(bits)} : Wide{bits};
}

double real(Value value, ScalarType type) {
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                        : std::bit_cast<double>(value);
}

/// A double has the digits to round a float's sum, product, quotient or root but once.
Value bits_of(double value, ScalarType type) {
  return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                        : std::bit_cast<Value>(value);
}

template <class Function>
Function find(const std::map<std::string_view, Function>& table, std::string_view name,
              const Instruction& instruction) {
  const auto found = table.find(name);
  if (found == table.end()) {
    throw std::runtime_error("the emulator lacks " + instruction.opcode);
  }
  return found->second;
}

Arithmetic integer_arithmetic(const Instruction& instruction, ScalarType type) {
  using Function = Wide (*)(Wide a, Wide b, Wide c, int width);
  // A product of two unsigned 64-bit numbers needs the sign bit too.
  static constexpr auto times = [](Wide a, Wide b) {
    Wide product = 0;
    (void)__builtin_mul_overflow(a, b, &product);
    return product;
  };
  static constexpr auto count = [](Wide b, int width) {
    return static_cast<int>(std::min<Wide>(static_cast<std::uint32_t>(b), width));
  };
  static constexpr auto field = [](Wide start, Wide length) {
    return ((Wide{1} << count(length & 255, 64)) - 1) << count(start & 255, 62);
  };
  static const std::map<std::string_view, Function> table{
      {"add", [](Wide a, Wide b, Wide, int) { return a + b; }},
      {"sub", [](Wide a, Wide b, Wide, int) { return a - b; }},
      {"mul.lo", [](Wide a, Wide b, Wide, int) { return times(a, b); }},
      {"mul.wide", [](Wide a, Wide b, Wide, int) { return a * b; }},
      {"mul.hi", [](Wide a, Wide b, Wide, int width) { return times(a, b) >> width; }},
      {"mad.lo", [](Wide a, Wide b, Wide c, int) { return static_cast<Value>(times(a, b)) + c; }},
      {"mad.wide", [](Wide a, Wide b, Wide c, int) { return a * b + c; }},
      {"div", [](Wide a, Wide b, Wide, int) { return b != 0 ? a / b : -1; }},
      {"rem", [](Wide a, Wide b, Wide, int) { return b != 0 ? a % b : -1; }},
      {"min", [](Wide a, Wide b, Wide, int) { return std::min(a, b); }},
      {"max", [](Wide a, Wide b, Wide, int) { return std::max(a, b); }},
      {"abs", [](Wide a, Wide, Wide, int) { return a < 0 ? -a : a; }},
      {"neg", [](Wide a, Wide, Wide, int) { return -a; }},
      {"not", [](Wide a, Wide, Wide, int) { return ~a; }},
      {"and", [](Wide a, Wide b, Wide, int) { return a & b; }},
      {"or", [](Wide a, Wide b, Wide, int) { return a | b; }},
      {"xor", [](Wide a, Wide b, Wide, int) { return a ^ b; }},
      {"shl", [](Wide a, Wide b, Wide, int width) { return times(a, Wide{1} << count(b, width)); }},
      {"shr", [](Wide a, Wide b, Wide, int width) { return a >> count(b, width); }},
      {"bfe", [](Wide a, Wide b, Wide c, int) { return (a & field(b, c)) >> count(b & 255, 62); }}};
  const Function function = find(table, instruction.stem(), instruction);
  if (instruction.opcode.starts_with("bfe.s")) {
    throw std::runtime_error("the emulator lacks " + instruction.opcode);
  }
  return [=](Value a, Value b, Value c) {
    return static_cast<Value>(
        function(whole(a, type), whole(b, type), c, static_cast<int>(8 * type.size)));
  };
}

Arithmetic real_arithmetic(const Instruction& instruction, ScalarType type) {
  using Function = double (*)(double a, double b);
  static const std::map<std::string_view, Function> table{
      {"add.rn", [](double a, double b) { return a + b; }},
      {"sub.rn", [](double a, double b) { return a - b; }},
      {"mul.rn", [](double a, double b) { return a * b; }},
      {"div.rn", [](double a, double b) { return a / b; }},
      {"min", [](double a, double b) { return std::fmin(a, b); }},
      {"max", [](double a, double b) { return std::fmax(a, b); }},
      {"abs", [](double a, double) { return std::fabs(a); }},
      {"neg", [](double a, double) { return -a; }},
      {"copysign", [](double a, double b) { return std::copysign(b, a); }},
      {"rcp.rn", [](double a, double) { return 1 / a; }},
      // Better than a GPU's estimates, which only a test on one can check.
      {"rcp.approx.ftz", [](double a, double) { return 1 / a; }},
      {"rsqrt.approx.ftz", [](double a, double) { return 1 / std::sqrt(a); }},
      {"sqrt.rn", [](double a, double) { return std::sqrt(a); }}};
  if (instruction.opcode == "fma.rn.f32") {
    return [=](Value a, Value b, Value c) {
      const auto single = [=](Value value) { return static_cast<float>(real(value, type)); };
      return bits_of(std::fma(single(a), single(b), single(c)), type);
    };
  }
  if (instruction.opcode == "fma.rn.f64") {
    return [=](Value a, Value b, Value c) {
      return bits_of(std::fma(real(a, type), real(b, type), real(c, type)), type);
    };
  }
  const Function function = find(table, instruction.stem(), instruction);
  return [=](Value a, Value b, Value) {
    return bits_of(function(real(a, type), real(b, type)), type);
  };
}

Arithmetic comparison(const Instruction& instruction, ScalarType type) {
  // Which of less, equal, greater and unordered make it true.
  static const std::map<std::string_view, unsigned> table{
      {"lt", 1},  {"eq", 2},   {"le", 3},   {"gt", 4},   {"ne", 5},   {"ge", 6},
      {"ltu", 9}, {"equ", 10}, {"leu", 11}, {"gtu", 12}, {"neu", 13}, {"geu", 14}};
  const auto parts = split(instruction.opcode, '.');
  const unsigned holds_for = find(table, parts.at(1), instruction);
  const bool has_third = parts.size() == 4;
  const bool needs_both =
      has_third && find<bool>({{"and", true}, {"or", false}}, parts.at(2), instruction);
  return [=](Value a, Value b, Value c) -> Value {
    const auto order = [](auto x, auto y) { return x < y ? 1U : x == y ? 2U : x > y ? 4U : 8U; };
    const unsigned found = type.kind == 'f' ? order(real(a, type), real(b, type))
                                            : order(whole(a, type), whole(b, type));
    const Value holds = (found & holds_for) != 0 ? 1 : 0;
    return !has_third ? holds : needs_both ? holds & c : holds | (c & 1U);
  };
}

Value permuted_bytes(Value low, Value high, Value picks) {
  const Value all = high << 32U | static_cast<std::uint32_t>(low);
  Value result = 0;
  for (unsigned i = 0; i < 4; ++i, picks >>= 4U) {
    const Value byte = all >> 8 * (picks & 7U) & 255U;
    result |= ((picks & 8U) != 0 ? (byte >> 7U) * 255 : byte) << 8 * i;
  }
  return result;
}

Arithmetic dot_product_of_two(ScalarType half, ScalarType byte) {
  return [=](Value halves, Value bytes, Value sum) {
    return sum + extended(halves, half) * extended(bytes, byte) +
           extended(halves >> 16U, half) * extended(bytes >> 8U, byte);
  };
}

Arithmetic conversion(const Instruction& instruction, ScalarType from) {
  const ScalarType to = ptx::scalar_type(instruction.stem());
  if (from.kind == 'f' && to.kind != 'f') {
    throw std::runtime_error("the emulator lacks " + instruction.opcode);
  }
  return [=](Value a, Value, Value) {
    return to.kind != 'f'
               ? extended(extended(a, from), to)
               : bits_of(from.kind == 'f' ? real(a, from) : static_cast<double>(whole(a, from)),
                         to);
  };
}

}  // namespace

Arithmetic arithmetic_of(const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const ScalarType type =
      instruction.has("pred") ? ScalarType{'b', 1} : ptx::scalar_type(instruction.opcode);
  if (type.size == 0) {
    throw std::runtime_error("the emulator lacks " + instruction.opcode);
  }
  if (instruction.opcode == "prmt.b32") {
    return permuted_bytes;
  }
  if (instruction.opcode.starts_with("dp2a.lo.")) {
    return dot_product_of_two({ptx::scalar_type(instruction.stem()).kind, 2}, {type.kind, 1});
  }
  if (operation == "mov" && instruction.operands.at(1).parts.size() == 2) {
    return [half = type.size / 2](Value low, Value high, Value) {
      return extended(low, {'u', half}) | high << 8 * half;
    };
  }
  // All state spaces lie in one range of addresses.
  if (operation == "mov" || operation == "cvta") {
    return [](Value a, Value, Value) { return a; };
  }
  if (operation == "selp") {
    return [](Value a, Value b, Value c) { return (c & 1U) != 0 ? a : b; };
  }
  return operation == "setp"  ? comparison(instruction, type)
         : operation == "cvt" ? conversion(instruction, type)
         : type.kind == 'f'   ? real_arithmetic(instruction, type)
                              : integer_arithmetic(instruction, type);
}

}  // namespace hone::test::emulator
