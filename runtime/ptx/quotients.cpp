#include "ptx/quotients.hpp"

#include <bit>

#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// Newton's iteration from the hardware's estimate, and a last step that adds the exact remainder.
/// That is rounded correctly only for some estimates, so these are ptxas's own, to the last bit.
class QuotientWriter {
 public:
  QuotientWriter(Body& body, bool is_double)
      : body_(body), is_double_(is_double), bits_(is_double ? 64 : 32) {}

  // Within these exponents, no step overflows, and the remainder does not underflow.
  void divide(const Operand& dividend, const Operand& divisor) {
    copy("a", dividend);
    copy("b", divisor);
    require_range("a", is_double_ ? 600 : 75, true);
    require_range("b", is_double_ ? 400 : 50, false);
    refine_reciprocal();
    // The last step would lose the sign of a zero.
    add(R"(mul.rn.f# %g, %a, %r;
           fma.rn.f# %e, %n, %g, %a;
           fma.rn.f# %r, %r, %e, %g;
           copysign.f# %r, %g, %r;)");
  }

  void invert(const Operand& divisor) {
    if (is_double_) {
      divide({Operand::Kind::number, number(1)}, divisor);
      return;
    }
    copy("b", divisor);
    require_range("b", 120, false);
    refine_reciprocal();
  }

  void take_root(const Operand& square) {
    copy("a", square);
    require_range("a", is_double_ ? 900 : 100, true, false);
    add("rsqrt.approx.ftz.f# %r, %a;");
    if (is_double_) {
      add(cat(R"(sub.u32 %hone_quotient_high, %hone_quotient_high, 0x03500000;
                 cvt.u64.u32 %e, %hone_quotient_high;
                 and.b64 %r, %r, 0xFFFFFFFF00000000;
                 or.b64 %r, %r, %e;
                 mul.rn.f# %e, %r, %r;
                 neg.f# %e, %e;
                 fma.rn.f# %e, %a, %e, )",
              number(1), "; fma.rn.f# %g, %e, ", number(0.375), ", ", number(0.5), R"(;
                 mul.rn.f# %e, %r, %e;
                 fma.rn.f# %r, %g, %e, %r;)"));
    }
    add(cat("mul.rn.f# %g, %a, %r; mul.rn.f# %r, %r, ", number(0.5), R"(;
             neg.f# %n, %g;
             fma.rn.f# %e, %n, %g, %a;
             fma.rn.f# %r, %e, %r, %g;
             selp.f# %r, %a, %r, %hone_quotient_is_zero;)"));
  }

  void store(const Operand& result) {
    body_.emplace_back(Instruction{cat("mov.f", bits_), {result, {.text = name_of("r")}}});
  }

 private:
  [[nodiscard]] std::string name_of(std::string_view letter) const {
    return cat("%hone_quotient_", letter, bits_);
  }

  [[nodiscard]] std::string number(double value) const {
    return is_double_
               ? fmt::format("0d{:016X}", std::bit_cast<std::uint64_t>(value))
               : fmt::format("0f{:08X}", std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  }

  /// In the text, # stands for the type's bits, and a name of one letter for a register of it.
  void add(std::string text) {
    for (std::size_t at = 0; (at = text.find('#', at)) != std::string::npos;) {
      text.replace(at, 1, cat(bits_));
    }
    Body code = parse_statements(text);
    for (Instruction* instruction : each<Instruction>(code)) {
      for (Operand& operand : instruction->operands) {
        if (operand.text.size() == 2 && operand.text.front() == '%') {
          operand.text = name_of(operand.text.substr(1));
        }
      }
    }
    std::ranges::move(code, std::back_inserter(body_));
  }

  void copy(std::string_view letter, const Operand& value) {
    body_.emplace_back(Instruction{cat("mov.f", bits_), {{.text = name_of(letter)}, value}});
  }

  /// From 2^-exponent to 2^exponent. A double's high word is compared as a float, which is quicker,
  /// keeps the order, and makes a NaN of an infinity.
  void require_range(std::string_view letter, int exponent, bool takes_zero,
                     bool takes_negative = true) {
    const auto limit = [&](int power) {
      return fmt::format("0f{:08X}", is_double_ ? (1023 + power) << 20U : (127 + power) << 23U);
    };
    add(is_double_ ? cat("shr.b64 %e, %", letter, ", 32; cvt.u32.u64 %hone_quotient_high, %e;")
                   : cat("mov.b32 %hone_quotient_high, %", letter, ';'));
    add(cat(takes_negative ? "abs" : "mov", ".f32 %hone_quotient_size, %hone_quotient_high;"));
    add(cat("setp.lt.and.f32 ", quotients_hold, ", %hone_quotient_size, ", limit(exponent), ", ",
            quotients_hold, ';'));
    if (!takes_zero) {
      add(cat("setp.gt.and.f32 ", quotients_hold, ", %hone_quotient_size, ", limit(-exponent), ", ",
              quotients_hold, ';'));
      return;
    }
    add(cat("setp.eq.f# %hone_quotient_is_zero, %", letter, ", ", number(0),
            "; setp.gt.or.f32 %hone_quotient_fits, %hone_quotient_size, ", limit(-exponent),
            ", %hone_quotient_is_zero; and.pred ", quotients_hold, ", ", quotients_hold,
            ", %hone_quotient_fits;"));
  }

  /// Of b, into r. ptxas does it once for all quotients with that divisor.
  void refine_reciprocal() {
    const std::string residual = cat("fma.rn.f# %e, %n, %r, ", number(1), ';');
    add("neg.f# %n, %b; rcp.approx.ftz.f# %r, %b;");
    if (is_double_) {
      add("and.b64 %r, %r, 0xFFFFFFFF00000000; or.b64 %r, %r, 1;" + residual +
          "fma.rn.f# %e, %e, %e, %e; fma.rn.f# %r, %r, %e, %r;");
    }
    add(residual + "fma.rn.f# %r, %r, %e, %r;");
  }

  Body& body_;
  bool is_double_;
  int bits_;
};

}  // namespace

bool is_precise_quotient(const Instruction& instruction) {
  const std::size_t operands = instruction.operation() == "div" ? 3 : 2;
  return is_one_of(instruction.operation(), {"div", "rcp", "sqrt"}) && instruction.has("rn") &&
         (instruction.has("f32") || instruction.has("f64")) && !instruction.predicate &&
         instruction.operands.size() == operands;
}

Body quotient_registers() {
  Body body;
  emit(body, R"(.reg .pred {}, %hone_quotient_is_zero, %hone_quotient_fits;
                .reg .b32 %hone_quotient_high, %hone_quotient_size;)",
       quotients_hold);
  for (const char letter : std::string_view("abegnr")) {
    emit(body, ".reg .b32 %hone_quotient_{0}32; .reg .b64 %hone_quotient_{0}64;", letter);
  }
  return body;
}

void add_straight_quotient(Body& body, const Instruction& instruction) {
  QuotientWriter writer(body, instruction.has("f64"));
  const auto& operands = instruction.operands;
  if (instruction.operation() == "div") {
    writer.divide(operands[1], operands[2]);
  } else if (instruction.operation() == "rcp") {
    writer.invert(operands[1]);
  } else {
    writer.take_root(operands[1]);
  }
  writer.store(operands[0]);
}

}  // namespace hone::ptx
