// A Tuner's key, and what it keeps in the cache under that.
#include <ctime>

#include "cache/keys.hpp"
#include "service/tuner.hpp"

namespace hone {
namespace {

void each_report(Choice& choice, const std::function<void(Report&)>& change) {
  change(choice.report);
  for (Specialisation& specialisation : choice.specialisations) {
    change(specialisation.report);
  }
}

}  // namespace

auto Tuner::in_scope(const std::string& problem, auto use) const {
  return use(ChoiceScope{*subject_.source, subject_.pinned.baseline_recipe(),
                         subject_.pinned.pins.axes, subject_.tolerance, blank_.device, target_,
                         problem, subject_.pinned.parameters});
}

Tuner::Tuner(detail::ServiceState& service, const Subject& subject, const Signature& signature,
             const SizeClass& sizes)
    : service_(service),
      subject_(subject),
      signature_(signature),
      target_(subject.pinned.target_for(device_.architecture.name())),
      blank_{.kernel = subject.pinned.kernel,
             .source = subject.source->path(),
             .device = device_.name,
             .arch = device_.architecture.name(),
             .problem = to_string(sizes),
             .tolerance = subject.tolerance},
      key_(in_scope(blank_.problem, choice_key)) {}

KeyParts Tuner::key_parts() const {
  return in_scope(blank_.problem, [](const ChoiceScope& scope) { return hone::key_parts(scope); });
}

std::string Tuner::key_for(const SizeClass& sizes) const {
  return in_scope(to_string(sizes), choice_key);
}

std::optional<Choice> Tuner::cached(bool takes_any) const {
  auto choice = service_.cache().find<Choice>(key_);
  if (!choice || (!takes_any && choice->cut_by_budget_ms != 0 &&
                  choice->cut_by_budget_ms < service_.affordable(subject_.budget).count())) {
    return std::nullopt;
  }
  each_report(*choice, [](Report& report) {
    report.outcome = report.outcome == Outcome::tuned ? Outcome::cached : report.outcome;
  });
  restate(*choice, 0, 0);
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
  pack_trials(choice);
  service_.cache().keep(key_, choice);
}

std::optional<Choice> Tuner::cached_untuned() const {
  auto untuned = service_.cache().find<Untuned>(key_);
  if (!untuned) {
    return std::nullopt;
  }
  each_report(untuned->choice,
              [](Report& report) { report.reason.insert(0, "its tuning was declined: "); });
  restate(untuned->choice, 0, 0);
  return std::move(untuned->choice);
}

void Tuner::store_untuned(Choice baseline) const {
  baseline.created = std::time(nullptr);
  baseline.key_parts = key_parts();
  service_.cache().keep(key_, Untuned{std::move(baseline)});
}

}  // namespace hone
