#include <filesystem>
#include <optional>

#include "support/text.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/stats/overview.hpp"

namespace hone::cli::reporting {
namespace {

constexpr std::size_t longest_title = 1000;

std::string factor_or_dash(std::optional<double> factor) {
  return factor ? factor_text(*factor) : missing;
}

Html program_row(const ProgramStats& program, const Overview& overview, const OverviewRow& row) {
  const double share = program.share(row.totals);
  Html result = html(
      "<tr class='{}'><th class='wide' title='{}'>{}{} <span class='soft'>{}</span>"
      "<td class='bar'><svg><rect width='{}%' y='2' height='10'/></svg><td class='t'>{}"
      "<td data-name='GPU s'>{}<td data-name='launches'>{}<td data-name='tuning s'>{}"
      "<td data-name='saved s'>{}<td class='t' data-name='speed-up'>{}",
      row.kind == OverviewRow::Kind::size_class ? "size" : (row.speedup ? "gain" : ""),
      shortened(row.whole_name, longest_title), row.label,
      row.device.empty() ? "" : " on " + row.device, marks_text(row), fixed(100 * share, 1),
      share_text(share), overview.seconds_text(row.totals.gpu_seconds), row.totals.launches,
      overview.seconds_text(row.totals.tuning_seconds),
      overview.seconds_text(row.totals.saved_seconds), factor_or_dash(row.speedup));
  if (overview.has_offers) {
    result.add("<td data-name='a tolerance adds'>{}", factor_or_dash(row.with_tolerance));
  }
  return result.add("\n");
}

Html program_table(const ProgramStats& program, const Overview& overview) {
  if (overview.rows.empty()) {
    return html("<p>No launch was recorded.</p>");
  }
  Html result = html(
      "<table class='rows'><thead><tr><th class='wide'>kernel<th><th>share<th>GPU s<th>launches"
      "<th>tuning s<th>saved s<th>speed-up{}<tbody>\n",
      overview.has_offers ? html("<th>a tolerance adds") : Html());
  for (const OverviewRow& row : overview.rows) {
    result.add("{}", program_row(program, overview, row));
  }
  result.add("</table>");
  for (std::size_t i = 0; i < overview.notes.size(); ++i) {
    result.add("<p class='note'>[{}] {}</p>", i + 1, overview.notes[i]);
  }
  return result.add(
      "<p class='note'>The totals and shares are of all the program's kernels and runs. These "
      "speed-ups were seen inside the program{}.</p>",
      overview.has_offers ? ", and what a tolerance adds was timed in trials" : "");
}

}  // namespace

Html program_article(const ProgramStats& program, bool all) {
  const Overview overview = overview_of(program, all);
  return html(
      "<article class='program'><header><h2>{}</h2><p>{}</p><p class='soft'>{}</p></header>"
      "<dl class='figures'><div><dt>GPU time<dd>{} s</div><div><dt>spent on tuning<dd>{} s</div>"
      "<div class='lead'><dt>saved<dd>{} s</div></dl>\n{}</article>\n",
      std::filesystem::path(program.path).filename().string(), overview.runs, program.path,
      overview.seconds_text(program.totals.gpu_seconds),
      overview.seconds_text(program.totals.tuning_seconds),
      overview.seconds_text(program.totals.saved_seconds), program_table(program, overview));
}

}  // namespace hone::cli::reporting
