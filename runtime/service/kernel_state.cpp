#include "service/kernel_state.hpp"

#include <bit>

#include "support/text.hpp"
#include "team/collective.hpp"

namespace hone::detail {
namespace {

/// A run that found its choice in the cache was promised no slowdown. So it starts a tuning only
/// once its misses have lost about as much time as that will take from it.
double misses_worth_a_tuning(const Choice& choice) {
  constexpr double cost_us = 5e5;
  if (choice.report.outcome != Outcome::cached) {
    return 0;
  }
  double loss_us = 0.02 * choice.report.general.time_us.value_or(0);
  for (const Specialisation& specialisation : choice.specialisations) {
    const Report& report = specialisation.report;
    loss_us =
        std::max(loss_us, report.general.time_us.value_or(0) - report.winner.time_us.value_or(0));
  }
  return loss_us > 0 ? cost_us / loss_us : 0;
}

}  // namespace

KernelState::KernelState(ProgramState& program, KernelSpec spec, Constraints constraints)
    : program_(program),
      background_(program.engine().background()),
      spec_(std::move(spec)),
      constraints_(std::move(constraints)),
      baseline_parameters_(spec_.pinned.baseline_parameters()),
      signature_(program_.describe(spec_)),
      binder_(name(), signature_) {}

inline Slot& KernelState::slot_for(const Request& request) {
  const std::uint64_t context = cuda::enter_context();
  const SizeClass sizes = request.sizes();
  Slot* const known = slots_.find(context, sizes);
  return known != nullptr ? *known
                          : slots_.add(program_.engine(), program_.modules(context), sizes);
}

template <class Use>
void KernelState::resolve(const ShapeSource& source, std::span<const Argument> arguments,
                          bool insist, Use use) {
  if (source.fixed() != nullptr) {
    resolve(source, source.fixed()->data(), arguments, insist, use);
  } else {
    resolve(source, source(baseline_parameters_).data(), arguments, insist, use);
  }
}

template <class Use>
void KernelState::resolve(const ShapeSource& source, const ShapeData& shape,
                          std::span<const Argument> arguments, bool insist, Use use) {
  BoundArguments bound(arguments.size());
  binder_.bind(arguments, bound);
  check_shape(shape, name());
  if (is_empty(shape)) {
    return;
  }
  const Request request{source, shape, constraints_, {arguments, bound.pointers()}};
  Slot& slot = slot_for(request);
  background_.tidy();
  const Plan* plan = slot.settled.load(std::memory_order_acquire);
  plan = plan != nullptr ? plan : unsettled_plan(slot, request, insist);
  if (plan == nullptr) {
    return;
  }
  Plan::Selection selection = plan->select(request);
  if (plan->is_miss(selection) && slot.may_specialise.load(std::memory_order_acquire)) {
    after_miss(slot, request, insist);
    if (const Plan* newer = slot.settled.load(std::memory_order_acquire);
        newer != plan && newer != nullptr) {
      plan = newer;
      selection = plan->select(request);
    }
  }
  if (slot.shortened.load(std::memory_order_relaxed) != plan && !selection.is_captured) {
    add_shortcut(slot, *plan, selection, request);
  }
  use(*plan, selection, request);
}

void KernelState::add_shortcut(Slot& slot, const Plan& plan, const Plan::Selection& selection,
                               const Request& request) {
  if (slot.settled.load() != &plan) {
    return;
  }
  const std::unique_lock lock(slot.mutex, std::try_to_lock);
  if (lock && slot.shortened.exchange(&plan) != &plan) {
    if (auto made = Shortcut::make(slot.settled, plan, selection, request, signature_)) {
      shortcut_.store(slot.shortcuts.emplace_back(std::move(made)).get(),
                      std::memory_order_release);
    }
  }
}

[[gnu::hot]] void KernelState::launch(const ShapeSource& source,
                                      std::span<const Argument> arguments) {
  if (const Shortcut* shortcut = shortcut_.load(std::memory_order_acquire);
      shortcut != nullptr && source.fixed() != nullptr &&
      shortcut->launch(source.fixed()->data(), arguments)) {
    background_.tidy();
    return;
  }
  resolve(source, arguments, false,
          [](const Plan& plan, const Plan::Selection& selection, const Request& request) {
            plan.launch(selection, request);
          });
}

Report KernelState::report_of_no_threads() const {
  return {.kernel = name(),
          .source = spec_.source->path(),
          .problem = "no threads",
          .reason = "the launch has no threads"};
}

Report KernelState::tune(const ShapeSource& source, std::span<const Argument> arguments) {
  Report report = report_of_no_threads();
  resolve(source, arguments, true,
          [&](const Plan& plan, const Plan::Selection& selection, const Request& /*request*/) {
            report = plan.report(selection);
          });
  return report;
}

Report KernelState::tune(Team& team, const ShapeSource& source,
                         std::span<const Argument> arguments) {
  bool has_joined = false;
  try {
    const Shape shape = source(baseline_parameters_);
    BoundArguments bound(arguments.size());
    binder_.bind(arguments, bound);
    check_shape(shape.data(), name());
    const Request request{source, shape.data(), constraints_, {arguments, bound.pointers()}};
    Slot& slot = slot_for(request);
    const std::lock_guard lock(slot.mutex);
    slot.ignores_cache = slot.ignores_cache || was_retuned_;
    Collective collective(program_.engine(), spec_, signature_, slot, request, team);
    has_joined = true;
    return collective.run().value_or(report_of_no_threads());
  } catch (...) {
    if (!has_joined) {
      team::Meeting(team).attend({});
    }
    throw;
  }
}

void KernelState::retune() {
  if (!program_.engine().may_tune()) {
    return;
  }
  was_retuned_ = true;
  for (Slot* slot = slots_.newest(); slot != nullptr; slot = slot->next) {
    const std::lock_guard lock(slot->mutex);
    slot->reopen();
  }
}

bool KernelState::take_over() {
  bool has_taken = false;
  for (Slot* slot = slots_.newest(); slot != nullptr; slot = slot->next) {
    const std::unique_lock lock(slot->mutex, std::try_to_lock);
    if (lock && slot->job && slot->job->is_done() && slot->context == cuda::enter_context()) {
      has_taken = slot->take_over() || has_taken;
    }
  }
  background_.tidy();
  return has_taken;
}

bool KernelState::is_for_background(bool insist) const {
  return !insist && program_.engine().settings().mode == Mode::background;
}

bool KernelState::see_to_job(Slot& slot, const Request& request, bool insist) const {
  if (slot.job == nullptr) {
    return true;
  }
  const auto may_load = [&] {
    // A load waits for every stream, so only the user may ask for one in a later launch.
    const Settings& settings = program_.engine().settings();
    return settings.mode == Mode::background && settings.takeover == Takeover::idle &&
           cuda::is_idle(request.shape.stream);
  };
  if (insist || (slot.job->is_done() && (!slot.job->has_result() || may_load()))) {
    slot.take_over();
  }
  return slot.job == nullptr;
}

std::optional<const Plan*> KernelState::busy_plan(Slot& slot, const Request& request) {
  Engine& engine = program_.engine();
  const auto chooser = [&] { return Chooser(engine, spec_, signature_, slot, request, false); };
  if (slot.plan() == nullptr && slot.busy_launches == 0 && !cuda::is_idle(request.shape.stream) &&
      chooser().choose_what_is_loaded()) {
    return slot.plan();
  }
  if (slot.drains(request.shape.stream)) {
    return std::nullopt;
  }
  if (slot.busy_launches > 1 && slot.plan() != nullptr) {
    return slot.plan();
  }
  if (slot.aside || chooser().choose_without_loading()) {
    if (slot.plan() != nullptr) {
      return slot.plan();
    }
    const CompiledVariant& variant = *slot.aside;
    if (slot.modules.launch_aside(variant.build,
                                  geometry_for(request.shape, variant.block, variant.max_blocks),
                                  request.shape.stream, request.passed.bound)) {
      return nullptr;
    }
  }
  engine.log().warning(
      cat(name(),
          ": the launch waits for its stream, since its code must be loaded. If the "
          "stream waits for the host, call tune() before it does"));
  slot.busy_launches = 0;
  return std::nullopt;
}

const Plan* KernelState::unsettled_plan(Slot& slot, const Request& request, bool insist) {
  // A launch that has a plan to go on with does not wait for another thread's tuning.
  std::unique_lock lock(slot.mutex, std::try_to_lock);
  if (!lock) {
    if (!insist && slot.plan() != nullptr) {
      return slot.plan();
    }
    lock.lock();
  }
  if (!see_to_job(slot, request, insist) || slot.settled.load() != nullptr) {
    return slot.plan();
  }
  Engine& engine = program_.engine();
  const bool is_captured = cuda::is_capturing(request.shape.stream);
  const bool must_queue = is_for_background(insist) && background_.is_busy();
  // The delay is for a class's first tuning. It passes while others are tuned.
  const auto delay = static_cast<std::uint64_t>(insist || slot.has_winner() ? 0 : spec_.delay);
  const bool is_delayed = slot.unsettled_launches < delay;
  slot.unsettled_launches += !is_captured && !insist && (is_delayed || !must_queue) ? 1 : 0;
  // After it, launches 1, 2, 4, 8 and so on try. Those that cannot do not count.
  const bool is_due =
      !is_captured && !must_queue && !is_delayed &&
      (insist || slot.busy_launches != 0 ||
       (slot.awaits_idle_stream ? cuda::is_idle(request.shape.stream)
                                : std::has_single_bit(slot.unsettled_launches - delay)));
  if (!is_due && slot.plan() != nullptr) {
    return slot.plan();
  }
  // To load code waits for the stream, and so does a tuning in the foreground.
  const bool needs_stream = slot.plan() == nullptr || !is_for_background(insist);
  slot.ignores_cache = slot.ignores_cache || was_retuned_;
  if (insist || !needs_stream) {
    slot.busy_launches = 0;
  } else if (const auto plan = is_captured ? std::nullopt : busy_plan(slot, request)) {
    return *plan;
  }
  Chooser(engine, spec_, signature_, slot, request, is_for_background(insist)).choose(is_due, [&] {
    if (!is_due) {
      throw Declined(is_captured ? "a graph is being captured"
                     : is_delayed
                         ? cat("tuning is delayed by ", delay, delay == 1 ? " launch" : " launches")
                         : "another tuning is under way in the background",
                     Declined::Until::later);
    }
    if (const int limit = engine.settings().max_classes; !slots_.admit(slot.sizes, limit)) {
      throw Declined(cat("the kernel has reached its limit of size classes, ", limit,
                         "; raise HONE_MAX_CLASSES"));
    }
  });
  return slot.plan();
}

void KernelState::after_miss(Slot& slot, const Request& request, bool insist) {
  // A launch has the general winner to go on with, so it does not wait for another's tuning.
  std::unique_lock lock(slot.mutex, std::defer_lock);
  if (insist) {
    lock.lock();
  } else if (!lock.try_lock()) {
    return;
  }
  if (slot.settled.load() == nullptr || !see_to_job(slot, request, insist)) {
    return;
  }
  const Plan& plan = *slot.plan();
  const bool is_due =
      slot.watcher.note_miss(signature_, request.passed, misses_worth_a_tuning(plan.choice()));
  // No launch waits for a specialisation, and trials in place cannot run beside launches.
  const auto may_start = [&] {
    return program_.engine().settings().isolation == Isolation::process && !background_.is_busy() &&
           (!slot.awaits_idle_stream || cuda::is_idle(request.shape.stream));
  };
  if ((insist || (is_due && may_start())) && !slot.watcher.has_given_up() &&
      plan.is_miss(plan.select(request)) && !cuda::is_capturing(request.shape.stream)) {
    slot.awaits_idle_stream =
        !Chooser(program_.engine(), spec_, signature_, slot, request, !insist).specialise();
    if (!slot.awaits_idle_stream) {
      slot.watcher.note_attempt();
    }
  }
  slot.may_specialise = slot.job != nullptr || !slot.watcher.has_given_up();
}

}  // namespace hone::detail
