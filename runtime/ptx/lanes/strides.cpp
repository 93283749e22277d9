#include "ptx/lanes/strides.hpp"

#include <cstdlib>
#include <utility>

namespace hone::ptx {
namespace {

/// Far less than would let a run wrap twice.
constexpr std::int64_t longest_stride = 1 << 16;

struct Growth {
  enum class Kind : std::uint8_t { unseen, steady, irregular };

  Kind kind = Kind::steady;
  std::int64_t stride = 0;
  /// How many growing 32-bit numbers were widened for it. The wraps of two could hide each other.
  int widenings = 0;

  [[nodiscard]] bool is_flat() const { return *this == Growth(); }
  friend bool operator==(const Growth&, const Growth&) = default;
};

constexpr Growth irregular{Growth::Kind::irregular};

Growth bounded(Growth growth) {
  return std::abs(growth.stride) > longest_stride || growth.widenings > 1 ? irregular : growth;
}

Growth sum_of(const Growth& a, const Growth& b) {
  return a == irregular || b == irregular
             ? irregular
             : bounded({.stride = a.stride + b.stride, .widenings = a.widenings + b.widenings});
}

Growth scaled(const Growth& growth, std::optional<std::int64_t> factor) {
  return growth == irregular || !factor || *factor > longest_stride || *factor < -longest_stride
             ? irregular
             : bounded({.stride = growth.stride * *factor, .widenings = growth.widenings});
}

Growth widened(const Growth& growth) {
  return growth.is_flat() ? growth : sum_of(growth, {.widenings = 1});
}

class StrideFinder {
 public:
  StrideFinder(const Variances& variances, const Strides& known)
      : variances_(variances), known_(known) {}

  Strides run() && {
    for (const Unit& unit : variances_.units()) {
      for (const std::string_view result : unit.results) {
        growths_[result] = {Growth::Kind::unseen};
      }
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Unit& unit : variances_.units()) {
        const Growth growth = of_unit(unit);
        for (const std::string_view result : unit.results) {
          has_changed |= merge(growths_[result], growth);
        }
      }
    }
    // What was never seen may be read before it is set, and then anything may follow from it.
    Strides strides;
    const auto is_unseen = [&](const auto& entry) {
      return of_name(entry.first).kind == Growth::Kind::unseen;
    };
    for (const auto& [name, growth] : growths_) {
      if (growth.kind == Growth::Kind::steady) {
        strides.emplace(name, growth.stride);
      }
    }
    return std::ranges::any_of(growths_, is_unseen) ? Strides() : strides;
  }

 private:
  /// Whether that has changed what is known.
  static bool merge(Growth& so_far, const Growth& other) {
    if (other.kind == Growth::Kind::unseen) {
      return false;
    }
    const bool agrees = so_far.kind == Growth::Kind::unseen ||
                        (so_far.kind == other.kind && so_far.stride == other.stride);
    const Growth both =
        agrees ? Growth{other.kind, other.stride, std::max(so_far.widenings, other.widenings)}
               : irregular;
    return std::exchange(so_far, both) != both;
  }

  [[nodiscard]] Growth of_name(std::string_view name) const {
    if (const auto given = known_.find(name); given != known_.end()) {
      return {.stride = given->second};
    }
    if ((variances_.of_name(name) & by_column) == 0) {
      return {};
    }
    const auto found = growths_.find(name);
    return found != growths_.end() ? found->second : irregular;
  }

  [[nodiscard]] Growth of_operand(const Operand& operand) const {
    return operand.parts.empty() && operand.text.find('.') == std::string::npos
               ? of_name(operand.text)
               : irregular;
  }

  [[nodiscard]] Growth of_unit(const Unit& unit) const {
    const Instruction* const instruction = unit.instruction();
    if (instruction == nullptr || unit.has_effect || !instruction->meaning.accesses.empty() ||
        instruction->predicate || unit.results.size() != 1 ||
        instruction->operands.front().text != unit.results.front()) {
      return irregular;
    }
    bool is_flat = true;
    for (const std::string_view input : unit.inputs) {
      const Growth growth = of_name(input);
      if (growth.kind != Growth::Kind::steady) {
        return growth;
      }
      is_flat &= growth.is_flat();
    }
    const bool reads_clock = std::ranges::any_of(instruction->inputs(), [&](const Operand& input) {
      return input.text.starts_with('%') && !input.text.starts_with("%hone_") &&
             !variances_.is_own(input.text);
    });
    return reads_clock ? irregular : is_flat ? Growth() : of_arithmetic(*instruction);
  }

  [[nodiscard]] Growth of_product(const Instruction& instruction) const {
    const Operand& a = instruction.operands.at(1);
    const Operand& b = instruction.operands.at(2);
    if (of_operand(a).is_flat() && of_operand(b).is_flat()) {
      return {};
    }
    const Growth factor = of_operand(a.integer() ? b : a);
    return scaled(instruction.has("wide") ? widened(factor) : factor,
                  a.integer() ? a.integer() : b.integer());
  }

  [[nodiscard]] Growth of_arithmetic(const Instruction& instruction) const {
    const std::string& opcode = instruction.opcode;
    const auto input = [&](std::size_t i) { return of_operand(instruction.operands.at(i)); };
    const auto is_any = [&](std::initializer_list<std::string_view> starts) {
      const std::size_t dot = opcode.rfind('.');
      return dot != std::string::npos &&
             is_one_of(std::string_view(opcode).substr(0, dot), starts) &&
             is_one_of(opcode.substr(dot + 1), {"s32", "u32", "b32", "s64", "u64", "b64"});
    };
    if (is_any({"mov", "cvta.to.global"})) {
      return input(1);
    }
    if (is_any({"add", "sub"})) {
      return sum_of(input(1), scaled(input(2), opcode.starts_with("add") ? 1 : -1));
    }
    if (is_any({"mul.lo", "mul.wide"})) {
      return of_product(instruction);
    }
    if (is_any({"mad.lo", "mad.wide"})) {
      return sum_of(of_product(instruction), input(3));
    }
    if (is_any({"shl"})) {
      const auto bits = instruction.operands.at(2).integer().value_or(-1);
      return bits >= 0 && bits < 32 ? scaled(input(1), std::int64_t{1} << bits) : irregular;
    }
    if (is_one_of(opcode, {"cvt.s64.s32", "cvt.u64.u32"})) {
      return widened(input(1));
    }
    if (opcode == "cvt.u32.u64" && input(1) != irregular) {
      return {.stride = input(1).stride};
    }
    return irregular;
  }

  const Variances& variances_;
  const Strides& known_;
  std::map<std::string_view, Growth> growths_;
};

}  // namespace

Strides find_strides(const Variances& variances, const Strides& known) {
  return StrideFinder(variances, known).run();
}

}  // namespace hone::ptx
