// A Tuner's key, and what it keeps in the cache under that.
#include <bit>
#include <ctime>

#include "cache/keys.hpp"
#include "cache/origin.hpp"
#include "support/text.hpp"
#include "tuning/steps/line_info.hpp"
#include "tuning/steps/tuner.hpp"

namespace hone {
namespace {

void each_report(Choice& choice, const std::function<void(Report&)>& change) {
  change(choice.report);
  for (Specialisation& specialisation : choice.specialisations) {
    change(specialisation.report);
  }
}

/// The record of the runs that do not ask for line information, if this one does.
template <class Record>
std::optional<Record> find_plain(const Cache& cache, const std::optional<std::string>& plain_key) {
  return plain_key ? cache.find<Record>(*plain_key) : std::nullopt;
}

}  // namespace

auto Tuner::in_scope(const std::string& problem, auto use) const {
  return use(ChoiceScope{*spec_.source, spec_.pinned.baseline_recipe(), spec_.pinned.pins.axes,
                         spec_.tolerance, blank_.device, target_, problem,
                         spec_.pinned.parameters});
}

Tuner::Tuner(const KernelRef& kernel, const SizeClass& sizes)
    : engine_(kernel.engine),
      spec_(kernel.spec),
      signature_(kernel.signature),
      target_(spec_.pinned.target_for(device_.architecture.name())),
      blank_{.kernel = spec_.pinned.kernel,
             .source = spec_.source->path(),
             .device = device_.name,
             .arch = device_.architecture.name(),
             .problem = to_string(sizes),
             .tolerance = spec_.tolerance},
      key_(in_scope(blank_.problem, choice_key)) {}

KeyParts Tuner::key_parts() const {
  return in_scope(blank_.problem, [](const ChoiceScope& scope) { return hone::key_parts(scope); });
}

std::string Tuner::key_for(const SizeClass& sizes) const {
  return in_scope(to_string(sizes), choice_key);
}

std::optional<Choice> Tuner::cached(bool takes_any) const {
  // A profiler is to see what other runs launch, so their choice comes before this key's own.
  auto choice = find_plain<Choice>(engine_.cache(), in_scope(blank_.problem, key_without_lines));
  const bool is_borrowed = choice.has_value();
  if (is_borrowed) {
    choice->cut_by_budget_ms = 0;
  } else if (choice = engine_.cache().find<Choice>(key_); !choice) {
    return std::nullopt;
  }
  const bool was_cut = choice->cut_by_budget_ms != 0 &&
                       choice->cut_by_budget_ms < engine_.affordable(spec_.budget).count();
  if ((drop_unsafe(*choice) || was_cut) && !takes_any) {
    return std::nullopt;
  }
  each_report(*choice, [](Report& report) {
    report.outcome = report.outcome == Outcome::tuned ? Outcome::cached : report.outcome;
  });
  restate(*choice, is_borrowed ? add_lines(*choice, {engine_, spec_, signature_}, target_) : 0, 0);
  return choice;
}

void Tuner::restate(Choice& choice, int compiled, int timed) const {
  each_report(choice, [&](Report& report) {
    report.source = blank_.source;
    report.problem = blank_.problem;
    report.compiled = compiled_ + compiled;
    report.timed = timed;
    report.seconds = -time_left(start_).count();
  });
}

void Tuner::store(Choice& choice) const {
  choice.created = std::time(nullptr);
  choice.key_parts = key_parts();
  choice.generation = choice_generation;
  choice.packed_origin = pack_origin(*spec_.source, signature_);
  pack_trials(choice);
  engine_.cache().keep(key_, choice);
}

void Tuner::amend(Choice choice) const {
  if (find_plain<Choice>(engine_.cache(), in_scope(blank_.problem, key_without_lines))) {
    return;  // it is borrowed, and a profiler distorts the times
  }
  each_report(choice, [](Report& report) {
    report.outcome = report.outcome == Outcome::cached ? Outcome::tuned : report.outcome;
  });
  pack_trials(choice);
  engine_.cache().keep(key_, choice);
}

TuningResult Tuner::keep(Choice choice, const Goal& goal) const {
  TuningResult result = goal.result_of(std::move(choice));
  store(result.choice);
  return result;
}

std::string Tuner::conditions(const std::string& kinds_of_arguments) const {
  const Settings& settings = engine_.settings();
  return cat("budget ", engine_.affordable(spec_.budget).count(), ", delay ", spec_.delay,
             ", memory ", settings.max_memory, " of 2^", std::bit_width(cuda::free_memory()),
             ", isolation ", to_string(settings.isolation), ", ", device_.unshareable, ", ",
             kinds_of_arguments);
}

std::optional<Choice> Tuner::cached_untuned(const std::optional<std::string>& conditions) const {
  const auto holds = [&](const std::optional<Untuned>& record) {
    return record && (conditions ? record->conditions == *conditions : record->is_inherent);
  };
  auto untuned = engine_.cache().find<Untuned>(key_);
  int compiled = 0;
  if (!holds(untuned)) {
    untuned = find_plain<Untuned>(engine_.cache(), in_scope(blank_.problem, key_without_lines));
    if (!holds(untuned)) {
      return std::nullopt;
    }
    compiled = add_lines(untuned->choice, {engine_, spec_, signature_}, target_);
  }
  drop_unsafe(untuned->choice);
  each_report(untuned->choice, [&](Report& report) {
    report.reason = cat("its tuning was declined: ", report.reason,
                        conditions ? "; HONE_MODE=retune tries again" : "");
  });
  restate(untuned->choice, compiled, 0);
  return std::move(untuned->choice);
}

void Tuner::store_untuned(Untuned untuned) const {
  untuned.choice.created = std::time(nullptr);
  untuned.choice.key_parts = key_parts();
  untuned.choice.generation = choice_generation;
  engine_.cache().keep(key_, untuned);
}

void Tuner::remember(const Space& space, const Declined& why, const std::string& conditions) {
  if (why.is_lasting()) {
    store_untuned({untimed(space, Outcome::untuned, why.what()), conditions, why.is_inherent()});
  }
}

}  // namespace hone
