#include "tools/cli/report/record.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

namespace hone::cli::reporting {
namespace {

void drop_unless_within(std::optional<double>& figure, double low, double high) {
  if (figure && !(*figure >= low && *figure <= high)) {
    figure.reset();
  }
}

void tidy(Trial& trial) {
  drop_unless_within(trial.time_us, 1e-6, 1e12);
  drop_unless_within(trial.spread_us, 0, 1e12);
  drop_unless_within(trial.error, 0, 1e300);
}

}  // namespace

Record record_of(CacheEntry entry, const std::string& origin) {
  Report& report = entry.report;
  std::vector named{&report.baseline, &report.winner, &report.general};
  if (report.with_tolerance) {
    named.push_back(&*report.with_tolerance);
  }
  for (Trial* trial : named) {
    tidy(*trial);
    if (find_trial(report, trial->flags) == nullptr) {
      report.trials.push_back(*trial);
    }
  }
  std::ranges::for_each(report.trials, tidy);
  return {std::move(report), origin, std::move(entry.id), entry.created};
}

Role role_of(const Record& record, const Trial& trial) {
  const Report& report = record.report;
  if (has_winner(record) && trial.flags == report.winner.flags) {
    return Role::winner;
  }
  if (trial.flags == report.baseline.flags) {
    return Role::baseline;
  }
  return !report.guard.empty() && trial.flags == report.general.flags ? Role::general : Role::other;
}

const char* name_of(Role role) {
  constexpr std::array names{"", "baseline", "general", "winner"};
  return names[static_cast<int>(role)];
}

bool is_timed(const Trial& trial) { return trial.status == Status::ok && trial.time_us; }

bool needs_tolerance(const Trial& trial) {
  return trial.status == Status::needs_tolerance && trial.time_us;
}

bool is_built(const Trial& trial) { return trial.resources.registers > 0; }

bool is_rejected(const Trial& trial) {
  return trial.status != Status::ok && trial.status != Status::untimed &&
         trial.status != Status::duplicate && trial.status != Status::needs_tolerance;
}

bool has_winner(const Record& record) {
  return !record.inspected && record.report.outcome != Outcome::untuned;
}

bool has_speedup(const Record& record) {
  return has_winner(record) && record.report.baseline.time_us && record.report.winner.time_us;
}

const Trial* find_trial(const Report& report, const std::string& flags) {
  const auto found = std::ranges::find(report.trials, flags, &Trial::flags);
  return found == report.trials.end() ? nullptr : &*found;
}

std::string original_of(const Trial& trial) {
  constexpr std::string_view start = "the same code as ";
  return trial.status == Status::duplicate && trial.note.starts_with(start)
             ? trial.note.substr(start.size())
             : "";
}

}  // namespace hone::cli::reporting
