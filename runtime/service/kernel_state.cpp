#include "service/kernel_state.hpp"

#include <bit>

namespace hone::detail {

KernelState::KernelState(ProgramState& program, Subject subject, Constraints constraints)
    : program_(program),
      subject_(std::move(subject)),
      constraints_(std::move(constraints)),
      baseline_parameters_(subject_.pinned.baseline_parameters()),
      signature_(program_.describe(subject_)),
      binder_(name(), signature_) {}

template <class Use>
void KernelState::resolve(const ShapeSource& source, std::span<const Argument> arguments,
                          bool insist, Use use) {
  BoundArguments bound(arguments.size());
  binder_.bind(arguments, bound);
  std::optional<Shape> computed;
  const ShapeData& shape =
      (source.fixed() != nullptr ? *source.fixed() : computed.emplace(source(baseline_parameters_)))
          .data();
  check_shape(shape, name());
  if (is_empty(shape)) {
    return;
  }
  const Request request{source, shape, constraints_, {arguments, bound.pointers()}};
  Slot& slot = slots_.find_or_add(cuda::enter_context(), request.sizes());
  const Plan* plan = slot.settled.load(std::memory_order_acquire);
  plan = plan != nullptr ? plan : &unsettled_plan(slot, request, insist);
  Plan::Selection selection = plan->select(request);
  if (plan->is_miss(selection) && slot.may_specialise.load(std::memory_order_acquire)) {
    after_miss(slot, request, insist);
    if (const Plan* newer = slot.settled.load(std::memory_order_acquire); newer != plan) {
      plan = newer;
      selection = plan->select(request);
    }
  }
  use(*plan, selection, request);
}

void KernelState::launch(const ShapeSource& source, std::span<const Argument> arguments) {
  resolve(source, arguments, false,
          [](const Plan& plan, const Plan::Selection& selection, const Request& request) {
            plan.launch(selection, request);
          });
}

Report KernelState::tune(const ShapeSource& source, std::span<const Argument> arguments) {
  Report report{.kernel = name(),
                .source = subject_.source->path(),
                .problem = "no threads",
                .reason = "the launch has no threads"};
  resolve(source, arguments, true,
          [&](const Plan& plan, const Plan::Selection& selection, const Request& /*request*/) {
            report = plan.report(selection);
          });
  return report;
}

const Plan& KernelState::unsettled_plan(Slot& slot, const Request& request, bool insist) {
  const std::lock_guard lock(slot.mutex);
  if (slot.settled.load() == nullptr) {
    // Launches 1, 2, 4, 8 and so on try to tune. Those in a capture cannot, and do not count.
    const bool is_due = !cuda::is_capturing(request.shape.stream) &&
                        (insist || std::has_single_bit(++slot.unsettled_launches));
    if (is_due || slot.plans.empty()) {
      const cuda::RelaxedCapture relaxed;
      install(slot, chooser(slot, request).choose());
    }
  }
  return *slot.plans.back();
}

void KernelState::after_miss(Slot& slot, const Request& request, bool insist) {
  // A launch has the general winner to go on with, so it does not wait for another's tuning.
  std::unique_lock lock(slot.mutex, std::defer_lock);
  if (insist) {
    lock.lock();
  } else if (!lock.try_lock()) {
    return;
  }
  const Plan& plan = *slot.plans.back();
  const bool is_due = slot.watcher.note_miss(signature_, request.passed) || insist;
  if (!is_due || slot.watcher.has_given_up() || !plan.is_miss(plan.select(request)) ||
      cuda::is_capturing(request.shape.stream)) {
    return;
  }
  const cuda::RelaxedCapture relaxed;
  Decision decision = chooser(slot, request).specialise(plan.choice());
  slot.watcher.note_attempt();
  if (decision.plan) {
    install(slot, std::move(decision));
  }
  slot.may_specialise = !slot.watcher.has_given_up();
}

Chooser KernelState::chooser(const Slot& slot, const Request& request) {
  return {program_.service(), subject_, signature_, program_.modules(slot.context), request,
          slot.watcher};
}

void KernelState::install(Slot& slot, Decision decision) {
  const ServiceState& service = program_.service();
  const Report& report = decision.report;
  if (!decision.is_final && !slot.plans.empty() &&
      slot.plans.back()->choice().report.reason == report.reason) {
    service.log_choice(LogLevel::debug, report);
    return;
  }
  service.log_choice(decision.is_warning ? LogLevel::warning : LogLevel::info, report);
  slot.plans.push_back(std::move(decision.plan));
  if (decision.is_final) {
    slot.settled.store(slot.plans.back().get(), std::memory_order_release);
    slot.may_specialise =
        report.outcome != Outcome::untuned && service.settings().mode != Mode::cached;
  }
}

}  // namespace hone::detail
