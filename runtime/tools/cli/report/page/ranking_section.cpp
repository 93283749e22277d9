#include <algorithm>
#include <span>

#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

constexpr std::size_t open_rows = 10;

struct Row {
  const Trial* trial;
  std::size_t rank;
};

Html variant_cell(const Record& record, const Trial& trial) {
  const Role role = role_of(record, trial);
  const std::vector<std::string> changed = changed_words(trial, record.report.baseline);
  Html cell;
  if (role != Role::other) {
    cell.add("<b class='tag'>{}</b> ", name_of(role));
  }
  return html("<td class='wide'>{}{}", cell, role == Role::baseline ? Html() : flags_html(changed));
}

Html resource_cells(const Trial& trial) {
  if (!is_built(trial)) {
    return html("<td class='r'>{}<td class='s'>{}<td class='o'>{}", missing, missing, missing);
  }
  return html("<td class='r'>{}<td class='s'>{}<td class='o'>{}", trial.resources.registers,
              trial.resources.spill_bytes, percent(trial.occupancy));
}

Html bar(const Trial& trial, double longest) {
  const auto share = [&](double time) { return fixed(100 * time / longest, 1); };
  Html shapes = html("<rect width='{}%' y='2' height='10'/>", share(*trial.time_us));
  if (const double spread = trial.spread_us.value_or(0); spread > 0) {
    shapes.add("<line x1='{}%' x2='{}%' y1='7' y2='7'/>",
               share(std::max(0.0, *trial.time_us - spread / 2)),
               share(*trial.time_us + spread / 2));
  }
  return html("<td class='bar'><svg>{}</svg>", shapes);
}

Html timed_table(const Record& record, std::span<const Row> rows) {
  double longest = 0;
  for (const auto& [trial, rank] : rows) {
    longest = std::max(longest, *trial->time_us + trial->spread_us.value_or(0) / 2);
  }
  Html body;
  for (const auto& [trial, rank] : rows) {
    body.add(
        "<tr class='{}'><td class='k'>{}{}{}<td class='t'>{}<td class='d'>{}<td>{}<td "
        "class='e'>{}{}\n",
        name_of(role_of(record, *trial)), rank, variant_cell(record, *trial), bar(*trial, longest),
        duration_text(trial->time_us),
        trial->spread_us ? fixed(100 * *trial->spread_us / *trial->time_us, 1) + "%" : missing,
        gain_text(record, *trial), error_text(*trial), resource_cells(*trial));
  }
  return html(
      "<table class='rows'><thead><tr><th>#<th class='wide'>flags beside the baseline's<th>"
      "<th>time<th>spread<th>speed-up<th>error<th>regs<th>spill B<th>occup.<tbody>\n{}</table>",
      body);
}

Html untimed_table(const Record& record, std::span<const Row> rows) {
  Html body;
  for (const Row& row : rows) {
    const Trial& trial = *row.trial;
    body.add("<tr class='{}'>{}{}<td class='h'>{}\n", name_of(role_of(record, trial)),
             variant_cell(record, trial), resource_cells(trial), trial.resources.shared_bytes);
  }
  return html(
      "<table class='rows'><thead><tr><th class='wide'>flags beside the baseline's<th>registers"
      "<th>spill B<th>occupancy<th>shared B<tbody>\n{}</table>",
      body);
}

std::vector<const Trial*> in_order(const Record& record, bool timed) {
  std::vector<const Trial*> order;
  for (const Trial& trial : record.report.trials) {
    if (timed ? is_timed(trial) : !is_rejected(trial)) {
      order.push_back(&trial);
    }
  }
  std::ranges::stable_sort(order, {}, [&](const Trial* trial) {
    return timed ? *trial->time_us : -trial->resources.registers;
  });
  return order;
}

}  // namespace

Html flags_html(const std::vector<std::string>& words) {
  Html result;
  for (const std::string& word : words) {
    result.add("<code>{}</code> ", word);
  }
  return words.empty() ? html("<span class='soft'>the baseline's flags</span>") : result;
}

Html ranking_section(const Record& record, const Room& room) {
  const bool timed = std::ranges::any_of(record.report.trials, is_timed);
  const std::vector<const Trial*> order = in_order(record, timed);
  std::vector<Row> open;
  std::vector<Row> folded;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i < std::min(open_rows, room.rows) || role_of(record, *order[i]) != Role::other) {
      open.push_back({order[i], i + 1});
    } else if (i < room.rows) {
      folded.push_back({order[i], i + 1});
    }
  }
  const auto table = timed ? timed_table : untimed_table;
  Html result = html("<section><h3>{}</h3>{}", timed ? "Variants, fastest first" : "Variants",
                     table(record, open));
  if (!folded.empty()) {
    result.add("<details><summary>{}</summary>{}</details>", counted(folded.size(), "more variant"),
               table(record, folded));
  }
  result.add("<p class='note'>");
  if (timed) {
    result.add(
        "Times are medians. The spread is the interquartile range, drawn dark about the median. ");
  }
  if (const std::size_t rest = order.size() - open.size() - folded.size(); rest > 0) {
    result.add("{} more are left out; <code>--all</code> and <code>--csv</code> have them. ", rest);
  }
  return result.add("The baseline is {}</p></section>\n",
                    flags_html(changed_words(record.report.baseline, {})));
}

Html tolerance_section(const Record& record, const Room& room) {
  std::vector<Row> rows;
  for (const Trial& trial : record.report.trials) {
    if (needs_tolerance(trial)) {
      rows.push_back({&trial, 0});
    }
  }
  if (rows.empty()) {
    return {};
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) { return *row.trial->time_us; });
  const std::size_t rest = rows.size() - std::min(rows.size(), room.rows);
  rows.resize(rows.size() - rest);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].rank = i + 1;
  }
  return html(
      "<section><h3>Variants that need a tolerance</h3>{}<p class='note'>Their maths flags may "
      "change results, so they were timed but could not win under the precision {}. {}{}</p>"
      "</section>\n",
      timed_table(record, rows), precision_of(record),
      record.report.with_tolerance ? offer_sentence(record)
                                   : "None is clearly faster than the winner.",
      rest == 0
          ? Html()
          : html(" {} more are left out; <code>--all</code> and <code>--csv</code> have them.",
                 rest));
}

}  // namespace hone::cli::reporting
