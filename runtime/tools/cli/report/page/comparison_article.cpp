#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

using Sides = std::vector<const Record*>;
using Cell = std::function<std::string(const Record&)>;

/// Nothing if no side has the figure.
Html row(const Sides& sides, const Html& title, const Cell& cell, bool marks_difference = false) {
  Html cells;
  std::vector<std::string> present;
  for (const Record* side : sides) {
    const std::string text = cell(*side);
    cells.add("<td>{}", text.empty() ? missing : text);
    if (!text.empty() && text != missing) {
      present.push_back(text);
    }
  }
  if (present.empty()) {
    return {};
  }
  const bool differs = std::ranges::adjacent_find(present, std::not_equal_to()) != present.end();
  return html("<tr class='{}'><th>{}{}\n", marks_difference && differs ? "differs" : "", title,
              cells);
}

std::string needs_text(const Trial& trial) {
  return !is_built(trial) ? ""
                          : cat(counted(trial.resources.registers, "register"), ", ",
                                trial.resources.spill_bytes, "\u00a0B spilled, ",
                                percent(trial.occupancy), " occupancy");
}

std::string block_text(const Record& side) {
  const Dim& block = side.report.baseline.block;
  return cat(block.x, block.y > 1 || block.z > 1 ? cat('x', block.y) : "",
             block.z > 1 ? cat('x', block.z) : "");
}

Html figure_rows(const Sides& sides) {
  Html rows;
  const auto add = [&](const char* title, const Cell& cell) {
    rows.add("{}", row(sides, Html(title), cell));
  };
  const auto contrast = [&](const char* title, const Cell& cell) {
    rows.add("{}", row(sides, Html(title), cell, true));
  };
  contrast("problem", [](const Record& side) { return side.report.problem; });
  contrast("precision", precision_of);
  add("baseline", [](const Record& side) { return duration_text(side.report.baseline.time_us); });
  add("winner", [](const Record& side) { return duration_text(side.report.winner.time_us); });
  add("speed-up", [](const Record& side) { return gain_text(side, side.report.winner); });
  add("error", [](const Record& side) { return error_text(side.report.winner); });
  if (std::ranges::any_of(sides,
                          [](auto* side) { return side->report.with_tolerance.has_value(); })) {
    add("with a tolerance", [](const Record& side) {
      const std::optional<Trial>& offer = side.report.with_tolerance;
      return offer ? cat(gain_text(side, *offer), " at error ", error_text(*offer)) : "";
    });
  }
  add("guard", [](const Record& side) { return side.report.guard; });
  contrast("baseline block", block_text);
  contrast("baseline needs", [](const Record& side) { return needs_text(side.report.baseline); });
  add("winner needs",
      [](const Record& side) { return has_winner(side) ? needs_text(side.report.winner) : ""; });
  return rows;
}

/// A row for each axis that some winner changed, or in which the winners differ.
Html flag_rows(const Sides& sides) {
  std::vector<Trial> trials;
  for (const Record* side : sides) {
    trials.push_back(side->report.winner);
    trials.push_back(side->report.baseline);
  }
  Html rows;
  for (const AxisColumn& axis : axis_columns(trials)) {
    std::vector<std::uint32_t> values = axis.of_trial;
    std::erase(values, 0U);
    if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) {
      continue;
    }
    const auto value = [&](const Record& side) {
      const auto place = std::ranges::find(sides, &side) - sides.begin();
      return has_winner(side) ? axis.values[axis.of_trial[2 * place]] : "";
    };
    rows.add("{}", row(sides, html("<code>{}</code>", axis.name), value, true));
  }
  return rows;
}

std::string transplant_text(const Record& from, const Record& to) {
  if (&from == &to || !has_speedup(to)) {
    return "";
  }
  const Trial* trial = find_trial(to.report, from.report.winner.flags);
  if (trial != nullptr && trial->status == Status::duplicate) {
    trial = find_trial(to.report, original_of(*trial));
  }
  if (trial == nullptr || !is_timed(*trial)) {
    return trial == nullptr ? "not tried" : status_text(trial->status);
  }
  return cat(duration_text(trial->time_us), " (", gain_text(to, *trial), ')');
}

Html transplant_rows(const Sides& sides) {
  Html rows;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (has_winner(*sides[i])) {
      rows.add("{}", row(sides, html("winner of <b class='tag'>{}</b>", i + 1),
                         [&](const Record& to) { return transplant_text(*sides[i], to); }));
    }
  }
  return rows;
}

/// Inspections have no winners to compare, so their simplest variants stand in.
Html variant_rows(const Sides& sides) {
  constexpr std::size_t most = 24;
  std::vector<std::pair<const Trial*, std::vector<std::string>>> variants;
  std::set<std::string> seen;
  for (const Record* side : sides) {
    for (std::size_t i = 0; side->inspected && i < side->report.trials.size(); ++i) {
      const Trial& trial = side->report.trials[i];
      std::vector<std::string> changed = changed_words(trial, side->report.baseline);
      if (changed.size() == 1 && seen.size() < most && seen.insert(trial.flags).second) {
        variants.emplace_back(&trial, std::move(changed));
      }
    }
  }
  std::ranges::stable_sort(variants, {},
                           [](const auto& one) { return -one.first->resources.registers; });
  Html rows;
  for (const auto& variant : variants) {
    const auto needs = [&](const Record& side) {
      const Trial* trial = find_trial(side.report, variant.first->flags);
      return trial != nullptr ? needs_text(*trial) : "";
    };
    rows.add("{}", row(sides, flags_html(variant.second), needs, true));
  }
  return rows;
}

Html group(const char* title, const Html& rows, std::size_t sides) {
  return rows.empty() ? rows
                      : html("<tr class='group'><th colspan='{}'>{}\n{}", sides + 1, title, rows);
}

}  // namespace

Html comparison_article(const std::vector<Record>& records, const Comparison& comparison) {
  Sides sides;
  Html heads;
  for (const std::size_t place : comparison.sides) {
    const Record& side = records[place];
    sides.push_back(&side);
    heads.add("<th><b class='tag'>{}</b> <a href='#t{}'>{}</a><br><span class='soft'>{}</span>",
              sides.size(), place, gpu_text(side), side.origin);
  }
  Html warnings;
  for (const std::string& warning : comparison.warnings) {
    warnings.add("<p class='warning' role='alert'><b>Warning.</b> {}</p>", warning);
  }
  return html(
      "<article><header><h2>{}</h2><p>Side by side</p></header>{}<div class='scroll'>"
      "<table class='sides'><thead><tr><th>{}<tbody>\n{}{}{}{}</table></div></article>\n",
      sides.front()->report.kernel, warnings, heads, figure_rows(sides),
      group("The winners' flags", flag_rows(sides), sides.size()),
      group("How each winner does on the other side", transplant_rows(sides), sides.size()),
      group("With one flag changed", variant_rows(sides), sides.size()));
}

}  // namespace hone::cli::reporting
