#include "tuning/slots.hpp"

#include <algorithm>
#include <bit>

#include "support/text.hpp"
#include "tuning/unset_globals.hpp"

namespace hone {

void Slot::check_globals(const KernelSpec& spec, const Build& build) const {
  check_globals_are_set(
      *spec.source, build, spec.pinned.kernel,
      [this](const std::string& name) { return modules.is_set(name); },
      [this](const std::string& name) { return modules.is_written(name); });
}

void Slot::settle(std::unique_ptr<const Plan> chosen, const Report& report) {
  engine.log_choice(LogLevel::info, report);
  agreement.clear();
  awaits_idle_stream = false;
  in_force = plans.emplace_back(std::move(chosen)).get();
  settled.store(plan(), std::memory_order_release);
  may_specialise = has_winner() && engine.may_tune() && !watcher.has_given_up();
}

void Slot::fall_back(const Declined& why, std::optional<Choice> baseline) {
  awaits_idle_stream = why.until() == Declined::Until::idle_stream;
  const bool will_retry = why.may_pass() && job == nullptr;
  const std::string reason = cat(why.what(), will_retry ? "; a later launch will try again" : "");
  const LogLevel level = why.may_pass() ? LogLevel::info : LogLevel::warning;
  if (has_winner()) {
    engine.log().write(
        level, cat(plan()->choice().report.kernel, ": the earlier choice stays, since ", reason));
  } else {
    Choice choice = baseline ? std::move(*baseline) : Choice(plan()->choice());
    choice.report.reason = reason;
    for (Specialisation& pinned : choice.specialisations) {
      pinned.report.reason = reason;
    }
    const auto has_reason = [&](const auto& known) {
      return known->choice().report.reason == reason;
    };
    const Report report = choice.report;
    const bool is_news = std::ranges::none_of(plans, has_reason);
    if (plans.empty() || !has_reason(plans.back())) {
      in_force = plans.emplace_back(std::make_unique<const Plan>(std::move(choice), modules)).get();
    }
    engine.log_choice(is_news ? level : LogLevel::debug, report);
  }
  if (!why.may_pass()) {
    settled.store(plan(), std::memory_order_release);
  }
}

bool Slot::take_over() {
  const cuda::RelaxedCapture relaxed;
  BackgroundJob::Result result = job->take();
  job.reset();
  if (auto* const tuned = std::get_if<TuningResult>(&result)) {
    try {
      settle(std::make_unique<const Plan>(std::move(tuned->choice), modules), tuned->report);
      return true;
    } catch (const Error& error) {
      result = Declined::after(error);
    }
  }
  const Declined& why = std::get<Declined>(result);
  if (settled.load() == nullptr) {
    fall_back(why);
  } else {
    engine.log().debug(
        cat(plan()->choice().report.kernel, ": the general winner stays, since ", why.what()));
  }
  return false;
}

bool Slot::drains(CUstream stream) {
  // With a side context to make after it, the launch still returns in about a second.
  constexpr Seconds patience{0.75};
  if (cuda::drains_within(stream, std::has_single_bit(++busy_launches) ? patience : Seconds(0))) {
    busy_launches = 0;
    aside.reset();
  }
  return busy_launches == 0;
}

void Slot::reopen() {
  agreement.clear();
  job.reset();
  may_specialise = false;
  settled = nullptr;
  watcher = {};
  unsettled_launches = 0;
}

Slot& Slots::add(const Engine& engine, Modules& modules, const SizeClass& sizes) {
  const std::lock_guard lock(mutex_);
  Slot* slot = find(modules.context(), sizes);
  if (slot == nullptr) {
    slot = &slots_.emplace_back(engine, modules, sizes, newest());
    newest_.store(slot, std::memory_order_release);
  }
  return *slot;
}

bool Slots::admit(const SizeClass& sizes, std::size_t limit) {
  const std::lock_guard lock(mutex_);
  const auto place =
      static_cast<std::size_t>(std::ranges::find(admitted_, sizes) - admitted_.begin());
  if (place == admitted_.size() && place < limit) {
    admitted_.push_back(sizes);
  }
  return place < limit;
}

}  // namespace hone
