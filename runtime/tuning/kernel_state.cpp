#include "tuning/kernel_state.hpp"

namespace hone {

CheckedCall::CheckedCall(const detail::KernelState& kernel, const ShapeSource& source,
                         std::span<const Argument> arguments)
    : completed_(arguments.size() < kernel.signature_.parameters.size()
                     ? kernel.defaults_.complete(arguments)
                     : std::vector<Argument>()),
      computed_(source.fixed() != nullptr ? std::nullopt
                                          : std::optional(source(kernel.baseline_parameters_))),
      bound_(std::max(arguments.size(), completed_.size())),
      request_{source,
               computed_ ? computed_->data() : source.fixed()->data(),
               kernel.constraints_,
               {completed_.empty() ? arguments : completed_, bound_.pointers()}} {
  kernel.binder_.bind(request_.passed.given, bound_);
  kernel.exact_types_.check(arguments);
  check_shape(request_.shape, kernel.name());
}

namespace detail {

KernelState::KernelState(ProgramState& program, KernelSpec spec, Signature signature,
                         Constraints constraints)
    : program_(program),
      background_(program.engine().background()),
      spec_(std::move(spec)),
      constraints_(std::move(constraints)),
      baseline_parameters_(spec_.pinned.baseline_parameters()),
      signature_(std::move(signature)),
      binder_(name(), signature_) {}

KernelState::Node::Node(KernelState& kernel, Modules& modules, const SizeClass& sizes)
    : next(kernel.newest()),
      machine(kernel.ref(), modules, sizes, kernel.quota_, kernel.was_retuned_) {
  if (Engine& engine = kernel.program_.engine(); engine.settings().mode == Mode::automatic) {
    automatic =
        std::make_unique<AutoMachine>(engine, kernel.tunable_, modules, sizes, kernel.quota_);
  }
}

KernelState::Node* KernelState::find_node(std::uint64_t context, const SizeClass& sizes) const {
  for (Node* node = newest(); node != nullptr; node = node->next) {
    if (node->machine.serves(context, sizes)) {
      return node;
    }
  }
  return nullptr;
}

KernelState::Node& KernelState::node_for(const Request& request) {
  const std::uint64_t context = cuda::enter_context();
  const SizeClass sizes = request.sizes();
  if (Node* const known = find_node(context, sizes)) {
    return *known;
  }
  Modules& modules = program_.modules(context);
  const std::lock_guard lock(mutex_);
  if (Node* const just_added = find_node(context, sizes)) {
    return *just_added;
  }
  Node& node = nodes_.emplace_back(*this, modules, sizes);
  newest_.store(&node, std::memory_order_release);
  return node;
}

inline TuningMachine::Dispatch KernelState::dispatch(Node& node, const Request& request,
                                                     Trigger trigger) {
  background_.tidy();
  const TuningMachine::Dispatch chosen = node.machine.dispatch(request, trigger);
  if (chosen.plan != nullptr) {
    if (const Shortcut* const shortcut = node.machine.shorten(chosen, request)) {
      shortcut_.store(shortcut, std::memory_order_release);
    }
  }
  return chosen;
}

[[gnu::hot]] void KernelState::check_and_launch(const ShapeSource& source,
                                                std::span<const Argument> arguments) {
  const CheckedCall call(*this, source, arguments);
  const Request& request = call.request();
  if (is_empty(request.shape) || (request.passed.given.size() != arguments.size() &&
                                  takes_shortcut(source, request.passed.given))) {
    return;
  }
  Node& node = node_for(request);
  const TuningMachine::Dispatch chosen = dispatch(node, request, Trigger::launch);
  if (chosen.plan == nullptr) {
    return;
  }
  const auto launch_chosen = [&] { chosen.plan->launch(chosen.selection, request); };
  if (node.automatic != nullptr && node.machine.leaves_tuning_to_auto()) {
    node.automatic->launch(request, launch_chosen);
  } else {
    launch_chosen();
  }
}

Report KernelState::tune(const ShapeSource& source, std::span<const Argument> arguments) {
  const CheckedCall call(*this, source, arguments);
  const Request& request = call.request();
  if (is_empty(request.shape)) {
    return report_of_no_threads();
  }
  const auto [plan, selection] = dispatch(node_for(request), request, Trigger::tune);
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
