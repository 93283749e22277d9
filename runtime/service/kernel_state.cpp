#include "service/kernel_state.hpp"

#include <bit>

#include "service/chooser.hpp"
#include "support/text.hpp"

namespace hone::detail {

KernelState::KernelState(ProgramState& program, Subject subject)
    : program_(program),
      subject_(std::move(subject)),
      signature_(program_.describe(subject_)),
      binder_(name(), signature_) {}

void KernelState::launch(const ShapeData& shape, std::span<const Argument> arguments) {
  BoundArguments bound(arguments.size());
  binder_.bind(arguments, bound);
  check_shape(shape, name());
  if (!is_empty(shape)) {
    hone::launch(plan_for({shape, arguments, bound}, false), shape, bound.pointers());
  }
}

Report KernelState::tune(const ShapeData& shape, std::span<const Argument> arguments) {
  BoundArguments bound(arguments.size());
  binder_.bind(arguments, bound);
  check_shape(shape, name());
  if (is_empty(shape)) {
    return {.kernel = name(),
            .source = subject_.source->path(),
            .problem = "no threads",
            .reason = "the launch has no threads"};
  }
  return plan_for({shape, arguments, bound}, true).report;
}

const Plan& KernelState::plan_for(const Request& request, bool insist) {
  Slot& slot = slots_.find_or_add(cuda::enter_context(), size_class(request.shape));
  if (const Plan* plan = slot.settled.load(std::memory_order_acquire)) {
    return *plan;
  }
  const std::lock_guard lock(slot.mutex);
  if (slot.settled.load() == nullptr) {
    // Launches 1, 2, 4, 8 and so on try to tune. Those in a capture cannot, and do not count.
    const bool is_due = !cuda::is_capturing(request.shape.stream) &&
                        (insist || std::has_single_bit(++slot.unsettled_launches));
    if (is_due || slot.plans.empty()) {
      choose(slot, request);
    }
  }
  return slot.plans.back();
}

void KernelState::choose(Slot& slot, const Request& request) {
  std::vector<PassedArgument> passed;
  passed.reserve(request.arguments.size());
  for (std::size_t i = 0; i < request.arguments.size(); ++i) {
    const ArgumentData& given = request.arguments[i].data();
    const std::uint64_t size = signature_.types[signature_.parameters[i].type].size;
    passed.push_back({copy_bytes(request.bound.pointers()[i], size), given.element,
                      given.has_extent ? std::optional(given.extent) : std::nullopt});
  }
  const cuda::RelaxedCapture relaxed;
  ServiceState& service = program_.service();
  Modules& modules = program_.modules(slot.context);
  Decision decision =
      Chooser(service, subject_, signature_, modules, request.shape, std::move(passed)).choose();

  const Report& report = decision.report;
  if (!decision.is_final && !slot.plans.empty() &&
      slot.plans.back().report.reason == report.reason) {
    service.log_choice(LogLevel::debug, report);
    return;
  }
  service.log_choice(decision.is_warning ? LogLevel::warning : LogLevel::info, report);
  slot.plans.push_back({&modules, decision.entry, report.winner.block, report});
  if (decision.is_final) {
    slot.settled.store(&slot.plans.back(), std::memory_order_release);
  }
}

}  // namespace hone::detail
