#include "tools/cli/report/page/chart.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "support/text.hpp"
#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

constexpr int width = 440;
constexpr int height = 270;
constexpr int left = 58;
constexpr int right = width - 12;
constexpr int top = 16;
constexpr int bottom = height - 42;
constexpr int inset = 12;
constexpr int strip = 26;
constexpr std::size_t most_tooltips = 150;

struct Spot {
  int x = 0;
  int y = 0;
  const Mark* mark = nullptr;
};

class Frame {
 public:
  explicit Frame(const Chart& chart)
      : chart_(chart),
        has_strip_(std::ranges::any_of(chart.marks, [](const Mark& mark) { return !mark.y; })) {}

  [[nodiscard]] int x(double value) const {
    return between(left + inset, right - inset, chart_.x.place(value));
  }
  [[nodiscard]] int y(std::optional<double> value) const {
    return value ? between(bottom - inset - (has_strip_ ? strip : 0), top, chart_.y.place(*value))
                 : bottom - strip / 2;
  }

  [[nodiscard]] Html axes() const {
    std::string grid;
    Html labels;
    for (const auto& [value, label] : chart_.y.ticks) {
      grid += cat('M', left, ' ', y(value), 'H', right);
      labels.add("<text x='{}' y='{}'>{}</text>", left - 6, y(value) + 4, label);
    }
    if (has_strip_) {
      labels.add("<text x='{}' y='{}'>wrong</text>", left - 6, y({}) + 4);
    }
    Html result = html("<path class='grid' d='{}'/><g class='end'>{}</g>", grid, labels);
    std::string line = cat('M', left, ' ', bottom, 'H', right);
    for (const auto& [value, label] : chart_.x.ticks) {
      line += cat('M', x(value), ' ', bottom, "v4");
      result.add("<text x='{}' y='{}'>{}</text>", x(value), bottom + 17, label);
    }
    result.add("<path class='axis' d='{}'/><text x='{}' y='{}'>{}</text>", line, (left + right) / 2,
               height - 6, chart_.x_title);
    return result.add("<text transform='translate(12 {})rotate(-90)'>{}</text>", (top + bottom) / 2,
                      chart_.y_title + (chart_.y.is_log ? " (log scale)" : ""));
  }

  [[nodiscard]] Html limit() const {
    const int at = x(*chart_.limit);
    return html(
        "<rect class='beyond' x='{}' y='{}' width='{}' height='{}'/>"
        "<path class='limit' d='M{} {}V{}'/><text class='bad' x='{}' y='{}'>{}</text>",
        at, top, right - at, bottom - top, at, top, bottom, std::clamp(at, left + 50, right - 50),
        top - 5, chart_.limit_label);
  }

 private:
  static int between(int from, int to, double place) {
    return from + static_cast<int>(std::lround((to - from) * std::clamp(place, 0.0, 1.0)));
  }

  const Chart& chart_;
  bool has_strip_;
};

/// One for each cell of the finest grid that leaves few enough, so that outliers stay.
std::vector<Spot> thinned(std::vector<Spot> spots, std::size_t most) {
  for (int cell = 2; spots.size() > most && cell < width; cell += cell / 2) {
    std::unordered_set<int> taken;
    std::vector<Spot> kept;
    for (const Spot& spot : spots) {
      if (taken.insert(2 * (spot.x / cell * height + spot.y / cell) + (spot.mark->y ? 1 : 0))
              .second) {
        kept.push_back(spot);
      }
    }
    spots = std::move(kept);
  }
  return spots;
}

Html shape(Role role, const Spot& spot, const Html& tooltip) {
  if (role == Role::other && (spot.mark == nullptr || spot.mark->y)) {
    return html("<circle cx='{}' cy='{}' r='4'>{}</circle>", spot.x, spot.y, tooltip);
  }
  const char* outline = role == Role::winner     ? "m0-8 8 8-8 8-8-8z"
                        : role == Role::general  ? "m0-8 8 14h-16z"
                        : role == Role::baseline ? "m-6-6h12v12h-12z"
                                                 : "m-4-4 8 8m0-8-8 8";
  return html("<path class='{}' d='M{} {}{}'>{}</path>",
              role == Role::other ? "cross" : name_of(role), spot.x, spot.y, outline, tooltip);
}

Html tooltip(const Record& record, const Trial& trial) {
  const std::string flags = join(changed_words(trial, record.report.baseline), " ");
  return html("<title>{}{}</title>", trial.time_us ? duration_text(trial.time_us) + ": " : "",
              flags.empty() ? "baseline" : shortened(flags, 200));
}

}  // namespace

Html draw(const Chart& chart, const Record& record, std::size_t most_marks) {
  const Frame frame(chart);
  std::vector<Spot> plain;
  std::vector<Spot> special;
  for (const Mark& mark : chart.marks) {
    (role_of(record, *mark.trial) == Role::other ? plain : special)
        .push_back({frame.x(mark.x), frame.y(mark.y), &mark});
  }
  const std::size_t before = plain.size();
  plain = thinned(std::move(plain), most_marks);
  const bool is_thinned = plain.size() < before;
  const bool has_tooltips = most_marks >= most_tooltips;
  std::ranges::sort(special, {},
                    [&](const Spot& spot) { return role_of(record, *spot.mark->trial); });
  plain.insert(plain.end(), special.begin(), special.end());

  Html marks = chart.limit ? frame.limit() : Html();
  for (const Spot& spot : plain) {
    const Trial& trial = *spot.mark->trial;
    marks.add("{}",
              shape(role_of(record, trial), spot, has_tooltips ? tooltip(record, trial) : Html()));
  }
  return html(
      "<figure><h4>{}</h4><svg class='chart' viewBox='0 0 {} {}' role='img' aria-label='{} of {}'>"
      "{}{}</svg><figcaption>{}{}</figcaption></figure>\n",
      chart.title, width, height, chart.title, record.report.kernel, frame.axes(), marks,
      chart.caption, is_thinned ? " Variants that lie close together share a mark." : "");
}

Html symbol(Role role) {
  return html("<svg class='symbol' viewBox='0 0 18 18' aria-hidden='true'>{}</svg>",
              shape(role, {9, 9}, {}));
}

}  // namespace hone::cli::reporting
