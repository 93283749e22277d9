#include <algorithm>
#include <cmath>

#include "tools/cli/report/contributions.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

bool is_isolated(const Contribution& axis) { return axis.evidence >= Evidence::pairs; }

std::string range_text(const Contribution& axis) {
  const std::string least = factor_text(axis.least);
  const std::string most = factor_text(axis.most);
  return least == most ? least : cat(least, " to ", most);
}

std::string evidence_text(const Contribution& axis) {
  switch (axis.evidence) {
    case Evidence::winner:
      return cat("the winner's pair",
                 axis.same_code       ? ", the same machine code"
                 : axis.within_spread ? ", within the spread"
                                      : "",
                 axis.pairs > 1 ? cat("; ", axis.pairs, " pairs give ", range_text(axis)) : "");
    case Evidence::pairs:
      return cat(axis.pairs == 1 ? "1 pair" : cat("median of ", axis.pairs, " pairs"),
                 " without the winner",
                 axis.same_code   ? ", the same machine code"
                 : axis.pairs > 1 ? ": " + range_text(axis)
                                  : "");
    case Evidence::confounded:
      return cat("no pair; the fastest trials with each value are ", factor_text(axis.speedup),
                 " apart, but differ in other axes too");
    case Evidence::none:
      break;
  }
  return axis.changed ? "no evidence: one of the values was not timed"
                      : "no evidence: no other value was timed";
}

Html values_cell(const Contribution& axis) {
  const auto value = [](const std::string& text) {
    return text.empty() ? html("absent") : html("<code>{}</code>", text);
  };
  if (axis.changed) {
    return html("{} → <b>{}</b>", value(axis.from), value(axis.to));
  }
  return axis.evidence == Evidence::none
             ? html("kept {}", value(axis.from))
             : html("kept {} <span class='soft'>over {}</span>", value(axis.from), value(axis.to));
}

/// Gains go right and losses left, by their logarithms.
class Bars {
 public:
  explicit Bars(const std::vector<Contribution>& axes) {
    for (const Contribution& axis : axes) {
      if (is_isolated(axis)) {
        low_ = std::min(low_, std::log(axis.speedup));
        high_ = std::max(high_, std::log(axis.speedup));
      }
    }
  }

  [[nodiscard]] Html of(const Contribution& axis) const {
    if (!is_isolated(axis)) {
      return {};
    }
    const double one = place(1);
    const double end = place(axis.speedup);
    return html(
        "<svg><rect x='{}%' width='{}%' y='2' height='10'/>"
        "<line class='one' x1='{}%' x2='{}%' y2='14'/></svg>",
        fixed(std::min(one, end), 1), fixed(std::abs(end - one), 1), fixed(one, 1), fixed(one, 1));
  }

 private:
  [[nodiscard]] double place(double speedup) const {
    return 100 * (std::log(speedup) - low_) / (high_ - low_);
  }

  double low_ = -0.02;
  double high_ = 0.1;
};

}  // namespace

Html axes_section(const Record& record) {
  if (!has_speedup(record)) {
    return {};
  }
  const auto [axes, constant] = contributions(record.report);
  if (axes.empty()) {
    return {};
  }
  const Bars bars(axes);
  Html body;
  for (const Contribution& axis : axes) {
    body.add(
        "<tr class='{}'><th><code>{}</code><td class='text'>{}<td class='bar'>{}<td class='t'>{}"
        "<td class='wide soft'>{}\n",
        axis.changed ? "gain" : "kept", axis.axis, values_cell(axis), bars.of(axis),
        is_isolated(axis) ? factor_text(axis.speedup) : "unknown", evidence_text(axis));
  }
  return html(
      "<section><h3>What each axis contributed</h3><table class='rows axes'><thead><tr>"
      "<th class='text'>axis<th class='text'>baseline → winner<th><th>speed-up"
      "<th class='wide'>evidence<tbody>\n{}</table><p class='note'>"
      "A pair is two trials that differ in this axis alone. Where the winner kept the baseline's "
      "value, the figure is for the best other value. Axes interact: the figures need not "
      "multiply to the whole speed-up, and a pair without the winner may not hold for it."
      "{}</p></section>\n",
      body, constant.empty() ? Html() : html(" Not varied: {}", flags_html(constant)));
}

}  // namespace hone::cli::reporting
