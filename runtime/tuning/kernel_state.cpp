#include "tuning/kernel_state.hpp"

namespace hone {

CheckedCall::CheckedCall(const detail::KernelState& kernel, const ShapeSource& source,
                         std::span<const Argument> arguments)
    : computed_(source.fixed() != nullptr ? std::nullopt
                                          : std::optional(source(kernel.baseline_parameters_))),
      bound_(arguments.size()),
      request_{source,
               computed_ ? computed_->data() : source.fixed()->data(),
               kernel.constraints_,
               {arguments, bound_.pointers()}} {
  kernel.binder_.bind(arguments, bound_);
  check_shape(request_.shape, kernel.name());
}

namespace detail {

KernelState::KernelState(ProgramState& program, KernelSpec spec, Constraints constraints)
    : program_(program),
      background_(program.engine().background()),
      spec_(std::move(spec)),
      constraints_(std::move(constraints)),
      baseline_parameters_(spec_.pinned.baseline_parameters()),
      signature_(program_.describe(spec_)),
      binder_(name(), signature_) {}

KernelState::Node::Node(KernelState& kernel, Modules& modules, const SizeClass& sizes)
    : next(kernel.newest()),
      machine(kernel.ref(), modules, sizes, kernel.quota_, kernel.was_retuned_) {}

TuningMachine* KernelState::find_machine(std::uint64_t context, const SizeClass& sizes) const {
  for (Node* node = newest(); node != nullptr; node = node->next) {
    if (node->machine.serves(context, sizes)) {
      return &node->machine;
    }
  }
  return nullptr;
}

TuningMachine& KernelState::machine_for(const Request& request) {
  const std::uint64_t context = cuda::enter_context();
  const SizeClass sizes = request.sizes();
  if (TuningMachine* const known = find_machine(context, sizes)) {
    return *known;
  }
  Modules& modules = program_.modules(context);
  const std::lock_guard lock(mutex_);
  if (TuningMachine* const just_added = find_machine(context, sizes)) {
    return *just_added;
  }
  Node& node = nodes_.emplace_back(*this, modules, sizes);
  newest_.store(&node, std::memory_order_release);
  return node.machine;
}

inline TuningMachine::Dispatch KernelState::dispatch(const Request& request, Trigger trigger) {
  if (is_empty(request.shape)) {
    return {};
  }
  TuningMachine& machine = machine_for(request);
  background_.tidy();
  const TuningMachine::Dispatch chosen = machine.dispatch(request, trigger);
  if (chosen.plan != nullptr) {
    if (const Shortcut* const shortcut = machine.shorten(chosen, request)) {
      shortcut_.store(shortcut, std::memory_order_release);
    }
  }
  return chosen;
}

[[gnu::hot]] void KernelState::check_and_launch(const ShapeSource& source,
                                                std::span<const Argument> arguments) {
  const CheckedCall call(*this, source, arguments);
  if (const auto [plan, selection] = dispatch(call.request(), Trigger::launch); plan != nullptr) {
    plan->launch(selection, call.request());
  }
}

Report KernelState::tune(const ShapeSource& source, std::span<const Argument> arguments) {
  const CheckedCall call(*this, source, arguments);
  const auto [plan, selection] = dispatch(call.request(), Trigger::tune);
  return plan != nullptr ? plan->report(selection) : report_of_no_threads();
}

Report KernelState::report_of_no_threads() const {
  return {.kernel = name(),
          .source = spec_.source->path(),
          .problem = "no threads",
          .reason = "the launch has no threads"};
}

void KernelState::retune() {
  if (!program_.engine().may_tune()) {
    return;
  }
  {
    const std::lock_guard lock(mutex_);
    was_retuned_ = true;
  }
  for (Node* node = newest(); node != nullptr; node = node->next) {
    node->machine.reopen();
  }
}

bool KernelState::take_over() {
  bool has_taken = false;
  for (Node* node = newest(); node != nullptr; node = node->next) {
    has_taken = node->machine.take_over() || has_taken;
  }
  background_.tidy();
  return has_taken;
}

}  // namespace detail
}  // namespace hone
