#include <algorithm>

#include "support/text.hpp"
#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/rejections.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

constexpr std::size_t longest_headline = 240;
constexpr std::size_t longest_note = 2000;

Html examples(const Record& record, const Rejection& group, const Room& room) {
  Html items;
  const std::size_t shown = std::min(group.trials.size(), room.examples);
  for (std::size_t i = 0; i < shown; ++i) {
    const Trial& trial = *group.trials[i];
    items.add("<li>{}", flags_html(changed_words(trial, record.report.baseline)));
    if (!trial.note.empty() && (i == 0 || trial.note != group.trials[i - 1]->note)) {
      items.add("<pre>{}</pre>",
                room.examples == SIZE_MAX ? trial.note : shortened(trial.note, longest_note));
    }
  }
  if (shown < group.trials.size()) {
    items.add("<li class='soft'>and {} more", group.trials.size() - shown);
  }
  return html("<ul>{}</ul>", items);
}

}  // namespace

Html rejections_section(const Record& record, const Room& room) {
  const std::vector<Rejection> groups = rejections(record.report);
  if (groups.empty()) {
    return has_speedup(record)
               ? html("<section><h3>Rejected variants</h3><p>None was rejected.</p></section>\n")
               : Html();
  }
  Html result = html("<section><h3>Rejected variants</h3>");
  std::size_t rest = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Rejection& group = groups[i];
    if (i >= room.groups) {
      rest += group.trials.size();
      continue;
    }
    const bool is_one = group.trials.size() == 1;
    result.add(
        "<details class='rejected'><summary><b>{} × {}</b> <span class='message'>{}</span>{}"
        "</summary>{}</details>\n",
        group.trials.size(), status_text(group.status), shortened(group.headline, longest_headline),
        group.shared.empty() ? Html()
                             : html("<span class='shared'>{} {}</span>",
                                    is_one ? "It has" : "All have", flags_html(group.shared)),
        examples(record, group, room));
  }
  if (rest > 0) {
    result.add("<p class='note'>{} more for other reasons; <code>--all</code> has them.</p>", rest);
  }
  return result.add("</section>\n");
}

}  // namespace hone::cli::reporting
