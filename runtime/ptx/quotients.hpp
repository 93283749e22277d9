#pragma once

#include "ptx/editing.hpp"

// IEEE division, reciprocals and square roots as code with no branch. ptxas makes the same steps of
// them, but follows each with a test and a call for hard operands, among which it counts zero.
namespace hone::ptx {

/// Whether it is one of those three, rounds to nearest, and always runs.
[[nodiscard]] bool is_precise_quotient(const Instruction& instruction);

/// What the next function's code needs at the top of its function.
[[nodiscard]] Body quotient_registers();

/// The predicate that the next function's code clears if its result may be wrong.
inline constexpr const char* quotients_hold = "%hone_quotients_hold";

/// Appends what sets the instruction's result, for zero and for all operands that lie well within
/// the range of their type.
void add_straight_quotient(Body& body, const Instruction& instruction);

}  // namespace hone::ptx
