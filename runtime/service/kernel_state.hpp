#pragma once

#include <span>

#include "dispatch/binder.hpp"
#include "dispatch/slots.hpp"
#include "service/program_state.hpp"

namespace hone::detail {

class KernelState {
 public:
  KernelState(ProgramState& program, Subject subject);

  [[nodiscard]] const std::string& name() const { return subject_.pinned.kernel; }
  [[nodiscard]] const Signature& signature() const { return signature_; }

  void launch(const ShapeData& shape, std::span<const Argument> arguments);
  [[nodiscard]] Report tune(const ShapeData& shape, std::span<const Argument> arguments);

 private:
  struct Request {
    const ShapeData& shape;
    std::span<const Argument> arguments;
    BoundArguments& bound;
  };

  /// `insist` chooses again even where an earlier attempt says to wait.
  [[nodiscard]] const Plan& plan_for(const Request& request, bool insist);
  void choose(Slot& slot, const Request& request);

  ProgramState& program_;
  Subject subject_;
  Signature signature_;
  Binder binder_;
  Slots slots_;
};

}  // namespace hone::detail
