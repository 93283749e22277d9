#include "tools/cli/output/stats_text.hpp"

#include <optional>
#include <utility>

#include "support/table.hpp"
#include "tools/cli/stats/names.hpp"
#include "tools/cli/stats/overview.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

std::string factor_cell(std::optional<double> factor) {
  return factor ? fixed(*factor, 2) + "x" : "-";
}

// Names come last, so that a long one leaves the figures in line.
std::string overview_table(const ProgramStats& program, const Overview& overview) {
  constexpr auto right = Table::Align::right;
  std::vector<Table::Column> columns{{"share", right},    {"GPU s", right},   {"launches", right},
                                     {"tuning s", right}, {"saved s", right}, {"speed-up", right}};
  if (overview.has_offers) {
    columns.push_back({"tolerance", right});
  }
  columns.push_back({"kernel"});
  Table table(std::move(columns));
  for (const OverviewRow& row : overview.rows) {
    std::vector<std::string> cells{share_text(program.share(row.totals)),
                                   overview.seconds_text(row.totals.gpu_seconds),
                                   cat(row.totals.launches),
                                   overview.seconds_text(row.totals.tuning_seconds),
                                   overview.seconds_text(row.totals.saved_seconds),
                                   factor_cell(row.speedup)};
    if (overview.has_offers) {
      cells.push_back(factor_cell(row.with_tolerance));
    }
    cells.push_back(cat(row.kind == OverviewRow::Kind::size_class ? "  " : "", row.label,
                        row.device.empty() ? "" : " on ", row.device, ' ', marks_text(row)));
    table.add(std::move(cells));
  }
  return table.text();
}

std::string program_text(const ProgramStats& program, const Overview& overview) {
  std::string text = cat(one_line(program.path), '\n', wrapped(overview.runs));
  if (overview.rows.empty()) {
    return text + "No launch was recorded.\n";
  }
  text += cat(overview.seconds_text(program.totals.gpu_seconds), " s of GPU time, ",
              overview.seconds_text(program.totals.tuning_seconds), " s spent on tuning, ",
              overview.seconds_text(program.totals.saved_seconds), " s saved\n\n",
              overview_table(program, overview), overview.notes.empty() ? "" : "\n");
  for (std::size_t i = 0; i < overview.notes.size(); ++i) {
    text += wrapped(cat('[', i + 1, "] ", overview.notes[i]), "    ");
  }
  return text;
}

}  // namespace

std::string stats_text(const std::vector<ProgramStats>& programs, bool all) {
  std::vector<std::string> parts;
  bool has_offers = false;
  for (const ProgramStats& program : programs) {
    const Overview overview = overview_of(program, all);
    parts.push_back(program_text(program, overview));
    has_offers = has_offers || overview.has_offers;
  }
  if (has_offers) {
    parts.emplace_back(
        "'tolerance' is the further speed-up that trials found for a tolerance in "
        "HONE_PRECISION.\n");
  }
  return join(parts, "\n");
}

}  // namespace hone::cli
