#include <algorithm>

#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

Html heading(const Record& record) {
  const Report& report = record.report;
  std::vector<std::string> where{gpu_text(record),
                                 record.inspected ? "compiled, not run" : report.problem};
  std::vector<std::string> whence{
      report.source, record.id.empty() ? "" : "id " + record.id.substr(0, 8),
      date_text(record.created), record.origin.empty() ? "" : "from " + record.origin};
  if (report.outcome == Outcome::tuned) {
    whence.push_back(cat("tuned in ", fixed(report.seconds, 1), " s"));
  }
  std::erase(where, "");
  std::erase(whence, "");
  return html("<header><h2>{}</h2><p>{}</p><p class='soft'>{}</p></header>", report.kernel,
              join(where, " · "), join(whence, " · "));
}

Html figures(const Record& record) {
  const Report& report = record.report;
  if (!has_speedup(record)) {
    return {};
  }
  return html(
      "<dl class='figures'><div class='lead'><dt>speed-up<dd>{}</div><div><dt>winner<dd>{}</div>"
      "<div><dt>baseline<dd>{}</div><div><dt>error (precision {})<dd>{}</div>"
      "<div><dt>variants timed<dd>{}</div></dl>",
      factor_text(report.speedup()), duration_text(report.winner.time_us),
      duration_text(report.baseline.time_us), precision_of(record), error_text(report.winner),
      std::ranges::count_if(report.trials, is_timed) +
          std::ranges::count_if(report.trials, needs_tolerance));
}

Html guard(const Record& record) {
  const Report& report = record.report;
  if (report.guard.empty()) {
    return {};
  }
  const Trial& general = report.general;
  Html result = html(
      "<p class='guard'>The winner is specialised: it runs while <code>{}</code>, which each "
      "launch checks. Any other call runs the ",
      report.guard);
  if (general.flags == report.baseline.flags) {
    return result.add("baseline.</p>");
  }
  return result.add("<b>general winner</b>{}: {}</p>",
                    general.time_us ? cat(", at ", duration_text(general.time_us), " (",
                                          gain_text(record, general), ')')
                                    : "",
                    flags_html(changed_words(general, report.baseline)));
}

Html pin(const Record& record) {
  if (!has_winner(record)) {
    return {};
  }
  // A span for each word, or the browser would break lines after a flag's dash.
  Html words;
  for (const std::string& word : split(pin_line(record.report), ' ')) {
    words.add("{}<span>{}</span>", words.empty() ? "" : " ", word);
  }
  return html("<p class='label'>To pin the winner</p><pre class='pin'>{}</pre>", words);
}

Html notes(const Record& record) {
  Html items;
  for (const std::string& note : record.notes) {
    items.add("<li class='message'>{}", note);
  }
  return items.empty() ? items : html("<section><h3>Notes</h3><ul>{}</ul></section>", items);
}

}  // namespace

Html record_article(const Record& record, std::size_t place, const Room& room) {
  return html("<article id='t{}'>{}{}<p class='summary'>{}</p>{}{}\n{}{}{}{}{}{}</article>\n",
              place, heading(record), figures(record), join(summary(record), " "), guard(record),
              pin(record), axes_section(record), charts_section(record, room),
              ranking_section(record, room), tolerance_section(record, room),
              rejections_section(record, room), notes(record));
}

}  // namespace hone::cli::reporting
