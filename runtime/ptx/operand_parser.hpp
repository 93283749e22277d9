#pragma once

#include "ptx/lexer.hpp"
#include "ptx/operand.hpp"

namespace hone::ptx {

/// A name, a literal, or what a pair of brackets holds.
[[nodiscard]] Operand parse_term(Lexer& lexer);
/// Terms and the operators between them.
[[nodiscard]] Operand parse_operand(Lexer& lexer);

}  // namespace hone::ptx
