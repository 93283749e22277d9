#pragma once

#include "ptx/analyses/dataflow.hpp"

namespace hone::ptx {

/// The values that something has been taken from, and so the addresses that may lie below their
/// pointer. An index that is then clamped or wrapped round does not count.
class Differences {
 public:
  Differences(const Functions& functions, const Dataflow& flow);

  [[nodiscard]] bool includes(const Function& function, const Operand& address) const;

 private:
  Dataflow::Reach reach_;
};

}  // namespace hone::ptx
