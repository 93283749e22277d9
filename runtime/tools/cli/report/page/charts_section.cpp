#include <algorithm>
#include <utility>

#include "hone/settings.hpp"
#include "tools/cli/output/precision.hpp"
#include "tools/cli/report/page/chart.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

struct Quantity {
  const char* name;
  const char* title;
  double (*of)(const Trial&);
  bool is_percentage = false;
};

constexpr Quantity registers{"registers", "registers a thread", [](const Trial& trial) -> double {
                               return trial.resources.registers;
                             }};
constexpr Quantity spills{"spills", "spilled bytes a thread",
                          [](const Trial& trial) -> double { return trial.resources.spill_bytes; }};
constexpr Quantity occupancy{"occupancy", "occupancy",
                             [](const Trial& trial) { return 100 * trial.occupancy; }, true};

using Trials = std::vector<const Trial*>;

std::pair<double, double> range_of(const Trials& trials, double (*of)(const Trial&)) {
  std::pair range{of(*trials.front()), of(*trials.front())};
  for (const Trial* trial : trials) {
    range = {std::min(range.first, of(*trial)), std::max(range.second, of(*trial))};
  }
  return range;
}

double time_of(const Trial& trial) { return *trial.time_us; }

Scale scale_of(const Quantity& quantity, const Trials& trials) {
  const auto [low, high] = range_of(trials, quantity.of);
  return quantity.is_percentage ? linear_scale(0, 100, 1, "%") : linear_scale(low, high, 1);
}

Chart time_against(const Quantity& x, const Trials& timed, std::string caption) {
  const auto [low, high] = range_of(timed, time_of);
  const double unit = low >= 1000 ? 1000 : 1;
  Chart chart{cat("Time against ", x.name), x.title, unit == 1 ? "time, µs" : "time, ms",
              scale_of(x, timed), ratio_scale(low / unit, high / unit)};
  for (const Trial* trial : timed) {
    chart.marks.push_back({x.of(*trial), *trial->time_us / unit, trial});
  }
  chart.caption = std::move(caption);
  return chart;
}

Chart against_registers(const Quantity& y, const char* title, const Trials& built) {
  Chart chart{title, registers.title, y.title, scale_of(registers, built), scale_of(y, built)};
  for (const Trial* trial : built) {
    chart.marks.push_back({registers.of(*trial), y.of(*trial), trial});
  }
  return chart;
}

bool does_spill(const Trial* trial) { return trial->resources.spill_bytes > 0; }

std::string spills_text(const Record& record, const Trials& built) {
  const auto count = std::ranges::count_if(built, does_spill);
  if (count == 0) {
    return "No variant spills registers.";
  }
  const int winner = record.report.winner.resources.spill_bytes;
  return cat(count, " of ", counted(built.size(), "compiled variant"),
             count == 1 ? " spills" : " spill", ", up to ",
             fixed(range_of(built, spills.of).second, 0), " bytes a thread.",
             !has_winner(record) ? ""
             : winner == 0       ? " The winner does not."
                                 : cat(" The winner spills ", winner, '.'));
}

std::string both(const Record& record, const Quantity& quantity) {
  const auto text = [&](const Trial& trial) {
    return fixed(quantity.of(trial), 0) + (quantity.is_percentage ? "%" : "");
  };
  return cat("The winner has ", text(record.report.winner), ", the baseline ",
             text(record.report.baseline), '.');
}

/// Nothing if every error is 0 or unknown.
std::optional<Chart> error_chart(const Record& record) {
  const Report& report = record.report;
  if (!has_speedup(record)) {
    return std::nullopt;
  }
  Chart chart{"Error against speed", "error (log scale)", "speed-up"};
  std::vector<double> errors;
  std::vector<double> speedups{1};
  for (const Trial& trial : report.trials) {
    if (trial.error && is_timed(trial)) {
      speedups.push_back(*report.baseline.time_us / *trial.time_us);
      chart.marks.push_back({*trial.error, speedups.back(), &trial});
    } else if (trial.error && trial.status == Status::wrong) {
      chart.marks.push_back({*trial.error, std::nullopt, &trial});
    } else {
      continue;
    }
    errors.push_back(*trial.error);
  }
  std::erase(errors, 0.0);
  if (errors.empty()) {
    return std::nullopt;
  }
  const bool has_tolerance = report.tolerance > ieee;
  if (has_tolerance) {
    errors.push_back(report.tolerance);
  }
  chart.x = error_scale(std::ranges::min(errors), std::ranges::max(errors));
  chart.y = ratio_scale(std::ranges::min(speedups), std::ranges::max(speedups), "×");
  chart.limit = has_tolerance ? report.tolerance : 0;
  chart.limit_label = (has_tolerance ? "tolerance " : "precision ") + precision_of(record);
  chart.caption = has_tolerance              ? "The tolerance is float's; other types differ."
                  : report.tolerance == ieee ? "Only a variant that may reorder sums can differ."
                                             : "Any error rejects a variant.";
  return chart;
}

std::string no_errors_text(const Record& record, const Trials& timed) {
  const auto checked =
      std::ranges::count_if(timed, [](const Trial* trial) { return trial->error.has_value(); });
  if (checked == 0) {
    return "No error was measured.";
  }
  return cat(std::cmp_equal(checked, timed.size()) ? "Every timed" : "Every checked",
             " variant's output equals the baseline's",
             holds_variants_back(record.report) ? ", but for those that need a tolerance" : "",
             "; the precision is ", precision_of(record), '.');
}

Html legend(const Record& record) {
  Html items;
  for (const Role role : {Role::winner, Role::general, Role::baseline}) {
    if (std::ranges::any_of(record.report.trials,
                            [&](const Trial& trial) { return role_of(record, trial) == role; })) {
      items.add("<span>{}{}</span>", symbol(role),
                role == Role::general ? "general winner" : name_of(role));
    }
  }
  return html("<p class='legend'>{}<span>{}other variant</span></p>", items, symbol(Role::other));
}

}  // namespace

Html charts_section(const Record& record, const Room& room) {
  Trials built;
  Trials timed;
  for (const Trial& trial : record.report.trials) {
    if (is_built(trial)) {
      built.push_back(&trial);
      if (is_timed(trial)) {
        timed.push_back(&trial);
      }
    }
  }
  if (built.size() < 2) {
    return {};
  }
  std::vector<Chart> charts;
  std::vector<std::string> remarks;
  if (timed.size() > 1) {
    charts.push_back(time_against(registers, timed, both(record, registers)));
    charts.push_back(time_against(occupancy, timed, both(record, occupancy)));
  } else {
    charts.push_back(against_registers(occupancy, "Occupancy against registers", built));
  }
  if (timed.size() > 1 && std::ranges::any_of(timed, does_spill)) {
    charts.push_back(time_against(spills, timed, spills_text(record, built)));
  } else if (std::ranges::any_of(built, does_spill)) {
    charts.push_back(against_registers(spills, "Spills against registers", built));
    charts.back().caption = spills_text(record, built);
  } else {
    remarks.push_back(spills_text(record, built));
  }
  if (std::optional<Chart> errors = error_chart(record)) {
    charts.push_back(std::move(*errors));
  } else if (has_speedup(record)) {
    remarks.push_back(no_errors_text(record, timed));
  }
  Html figures;
  for (const Chart& chart : charts) {
    figures.add("{}", draw(chart, record, room.marks));
  }
  return html("<section><h3>{}</h3>{}<div class='charts of{}'>{}</div>{}</section>\n",
              timed.size() > 1 ? "Registers, occupancy, spills and error"
                               : "Registers, occupancy and spills",
              legend(record), charts.size(), figures,
              remarks.empty() ? Html() : html("<p>{}</p>", join(remarks, " ")));
}

}  // namespace hone::cli::reporting
