#pragma once

#include "ptx/analyses/dataflow.hpp"

namespace hone::ptx {

/// The values that may be negative although no argument is, and so the addresses that may lie below
/// their pointer. A value is cleared only by a list of instructions. Overflow is not reckoned with.
class Negatives {
 public:
  Negatives(const Functions& functions, const Dataflow& flow);

  [[nodiscard]] bool includes(const Function& function, const Operand& address) const;

 private:
  Dataflow::Reach reach_;
};

}  // namespace hone::ptx
