#include "tuning/auto/winner.hpp"

#include "model/codec.hpp"
#include "support/hash.hpp"

namespace hone {
namespace {

bool is_baseline(const Trial& trial, const Report& report) {
  return trial.flags == report.baseline.flags;
}

std::vector<bool> gains_of(const Choice& choice, bool is_pinned) {
  std::vector<bool> gains;
  gains.reserve(choice.specialisations.size() + 2);
  for (const Specialisation& special : choice.specialisations) {
    gains.push_back(is_pinned || !is_baseline(special.report.winner, special.report));
  }
  gains.push_back(is_pinned || !is_baseline(choice.report.general, choice.report));
  gains.push_back(is_pinned);
  return gains;
}

Choice with_baseline_if(bool is_needed, Choice choice) {
  if (!is_needed) {
    choice.baseline.reset();
  }
  return choice;
}

}  // namespace

Winner::Winner(Choice choice, bool is_pinned, Modules& modules)
    : gains_(gains_of(choice, is_pinned)),
      plan_(with_baseline_if(is_pinned, std::move(choice)), modules) {
  const Plan::Route& route = plan_.first_route();
  const Guard& guard = route.variant->guard;
  if (gains_.front() && !route.variant->build.is_stateful()) {
    first_ = {route.entry.function, route.variant->launch, guard.block, guard.grid, route.guard};
  }
}

[[gnu::hot, gnu::flatten]] bool Winner::launch(const Request& request) const {
  return (request.source.fixed() != nullptr && request.constraints.empty() &&
          request.shape.hints.empty() && launch_first(request.shape, request.passed)) ||
         launch_selected(request);
}

[[gnu::noinline]] bool Winner::launch_selected(const Request& request) const {
  const auto selection = select(request);
  return selection && launch(*selection, request);
}

std::vector<Report*> winning_reports(Choice& choice, std::uint32_t routes) {
  std::vector<Report*> reports;
  bool has_special = false;
  for (Specialisation& special : choice.specialisations) {
    const bool gains = !is_baseline(special.report.winner, special.report);
    has_special |= gains;
    if (gains && (routes & 1U) != 0) {
      reports.push_back(&special.report);
    }
    routes >>= 1U;
  }
  if (!has_special && !is_baseline(choice.report.general, choice.report)) {
    reports.push_back(&choice.report);
  }
  return reports;
}

std::string winner_identity(const Choice& choice) {
  Hasher hasher;
  for (const Specialisation& special : choice.specialisations) {
    hasher.add(special.variant.build.code).add(encode(special.variant.launch));
  }
  return hasher.add(choice.general.build.code).add(encode(choice.general.launch)).digest();
}

bool overlaps(const Choice& choice) {
  return choice.general.launch.overlaps ||
         std::ranges::any_of(choice.specialisations, [](const Specialisation& special) {
           return special.variant.launch.overlaps;
         });
}

bool demote(Choice& choice, const std::string& reason) {
  Report& report = choice.report;
  const bool had_specialisations = !std::exchange(choice.specialisations, {}).empty();
  if (!had_specialisations) {
    report.general = report.baseline;
    choice.general = choice.baseline.value_or(choice.general);
  }
  report.winner = report.general;
  report.guard.clear();
  report.reason = reason;
  return had_specialisations || choice.baseline;
}

void restate_times(Report& report, double baseline_us, double speed_up) {
  const double winner_us = baseline_us / speed_up;
  if (auto& offer = report.with_tolerance; offer && offer->time_us && report.winner.time_us) {
    *offer->time_us *= winner_us / *report.winner.time_us;
  }
  if (report.general.flags == report.winner.flags) {
    report.general.time_us = winner_us;
  } else if (report.general.time_us && report.baseline.time_us) {
    *report.general.time_us *= baseline_us / *report.baseline.time_us;
  }
  report.baseline.time_us = baseline_us;
  report.winner.time_us = winner_us;
}

}  // namespace hone
