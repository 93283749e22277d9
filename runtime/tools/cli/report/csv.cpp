#include "tools/cli/report/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "hone/settings.hpp"
#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

constexpr const char* record_header = "id,kernel,source,device,arch,problem,outcome,tolerance";
constexpr const char* trial_header =
    "status,baseline,winner,general,time_us,spread_us,speedup,error,registers,spill_bytes,"
    "stack_bytes,shared_bytes,occupancy,block_x,block_y,block_z,code,guard,pin,note,precision,with_"
    "tolerance";

std::string number(std::optional<double> value) {
  std::array<char, 32> text{};
  char* const start = text.data();
  return {start, value ? std::to_chars(start, start + text.size(), *value).ptr : start};
}

// With its dash, the name would be a formula.
std::string heading(const std::string& axis) {
  return "axis_" + axis.substr(std::min(axis.find_first_not_of('-'), axis.size()));
}

std::string record_cells(const Record& record) {
  const Report& report = record.report;
  return join({csv_cell(record.id), csv_cell(report.kernel), csv_cell(report.source),
               csv_cell(report.device), csv_cell(report.arch), csv_cell(report.problem),
               record.inspected ? "inspected" : to_string(report.outcome),
               record.inspected ? "" : number(report.tolerance > ieee ? report.tolerance : 0)},
              ",");
}

std::string trial_cells(const Record& record, const Trial& trial) {
  const Report& report = record.report;
  const auto truth = [](bool holds) { return holds ? "true" : "false"; };
  const auto if_built = [&](int figure) { return is_built(trial) ? cat(figure) : ""; };
  const bool is_winner = role_of(record, trial) == Role::winner;
  const bool compared = trial.time_us && report.baseline.time_us;
  return join({to_string(trial.status),
               truth(trial.flags == report.baseline.flags),
               truth(is_winner),
               truth(has_winner(record) && trial.flags == report.general.flags),
               number(trial.time_us),
               number(trial.spread_us),
               compared ? number(*report.baseline.time_us / *trial.time_us) : "",
               number(trial.error),
               if_built(trial.resources.registers),
               if_built(trial.resources.spill_bytes),
               if_built(trial.resources.stack_bytes),
               if_built(trial.resources.shared_bytes),
               is_built(trial) ? number(trial.occupancy) : "",
               cat(trial.block.x),
               cat(trial.block.y),
               cat(trial.block.z),
               csv_cell(trial.code),
               is_winner ? csv_cell(report.guard) : "",
               csv_cell(report.kernel + ": " + trial.flags),
               csv_cell(trial.note),
               record.inspected ? "" : precision_text(report.tolerance),
               truth(report.with_tolerance && trial.flags == report.with_tolerance->flags)},
              ",");
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = readable(text);
  const std::string_view start = trim(cell).substr(0, 1);
  if (!start.empty() && contains("=+-@", start) && !parse_real(cell)) {
    cell.insert(0, 1, '\'');
  }
  // Some spreadsheets also split at a semicolon or tab.
  if (cell.find_first_of(",;\t\n\"") == std::string::npos) {
    return cell;
  }
  return '"' + join(split(cell, '"'), "\"\"") + '"';
}

void write_csv(std::ostream& out, const std::vector<Record>& records) {
  std::vector<std::string> headings;
  std::vector<std::vector<AxisColumn>> columns;
  columns.reserve(records.size());
  for (const Record& record : records) {
    for (AxisColumn& column : columns.emplace_back(axis_columns(record.report.trials))) {
      column.name = heading(column.name);
      std::ranges::transform(column.values, column.values.begin(), csv_cell);
      if (std::ranges::count(headings, column.name) == 0) {
        headings.push_back(column.name);
      }
    }
  }
  out << record_header << ',';
  for (const std::string& name : headings) {
    out << csv_cell(name) << ',';
  }
  out << trial_header << "\r\n";

  for (std::size_t r = 0; r < records.size(); ++r) {
    std::vector<const AxisColumn*> in_order(headings.size());
    for (const AxisColumn& column : columns[r]) {
      in_order[std::ranges::find(headings, column.name) - headings.begin()] = &column;
    }
    const std::string start = record_cells(records[r]) + ',';
    const std::vector<Trial>& trials = records[r].report.trials;
    for (std::size_t t = 0; t < trials.size(); ++t) {
      out << start;
      for (const AxisColumn* column : in_order) {
        out << (column != nullptr ? column->values[column->of_trial[t]] : "") << ',';
      }
      out << trial_cells(records[r], trials[t]) << "\r\n";
    }
  }
}

bool is_own_csv(std::string_view start) { return start.starts_with(record_header); }

}  // namespace hone::cli::reporting
