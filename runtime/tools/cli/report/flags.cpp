#include "tools/cli/report/flags.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "space/pins_words.hpp"

namespace hone::cli::reporting {
namespace {

bool is_quote(char c) { return c == '\'' || c == '"'; }

class Columns {
 public:
  explicit Columns(std::size_t trials) : trials_(trials) {}

  void set(std::size_t trial, std::string_view word) {
    const auto [known, is_new] = words_.try_emplace(word);
    if (is_new) {
      known->second = parse(unquote(word));
    }
    const auto [axis, value] = known->second;
    AxisColumn& column = columns_[axis];
    std::uint32_t& cell = column.of_trial[trial];
    // An option such as -Xptxas may come twice.
    cell = cell == 0 ? value : intern(axis, column.values[cell] + ' ' + column.values[value]);
  }

  std::vector<AxisColumn> take() { return std::move(columns_); }

 private:
  using Place = std::pair<std::size_t, std::uint32_t>;

  Place parse(const std::string& flag) {
    const std::size_t equals = flag.find('=');
    const auto [axis, is_new] = axes_.try_emplace(flag.substr(0, equals), columns_.size());
    if (is_new) {
      columns_.push_back({.name = axis->first, .of_trial = std::vector<std::uint32_t>(trials_)});
    }
    return {axis->second,
            intern(axis->second, equals == std::string::npos ? "true" : flag.substr(equals + 1))};
  }

  std::uint32_t intern(std::size_t axis, const std::string& value) {
    std::vector<std::string>& values = columns_[axis].values;
    const auto [known, is_new] =
        values_.try_emplace({axis, value}, static_cast<std::uint32_t>(values.size()));
    if (is_new) {
      values.push_back(value);
    }
    return known->second;
  }

  std::size_t trials_;
  std::vector<AxisColumn> columns_;
  std::unordered_map<std::string_view, Place> words_;
  std::map<std::string, std::size_t> axes_;
  std::map<std::pair<std::size_t, std::string>, std::uint32_t> values_;
};

}  // namespace

// Not split_unquoted(), which refuses an open quote: a page is still made of such flags.
std::vector<std::string_view> flag_words(std::string_view flags) {
  std::vector<std::string_view> words;
  const std::size_t size = flags.size();
  for (std::size_t at = 0, start = 0; at <= size; ++at) {
    if (at == size || flags[at] == ' ') {
      if (at > start) {
        words.push_back(flags.substr(start, at - start));
      }
      start = at + 1;
    } else if (flags[at] == '\\' && at + 1 < size) {
      ++at;
    } else if (is_quote(flags[at])) {
      at = std::min(flags.find(flags[at], at + 1), size - 1);
    }
  }
  return words;
}

std::vector<std::string> changed_words(const Trial& trial, const Trial& baseline) {
  const std::vector<std::string_view> plain = flag_words(baseline.flags);
  std::vector<std::string> changed;
  for (const std::string_view word : flag_words(trial.flags)) {
    if (std::ranges::find(plain, word) == plain.end()) {
      changed.emplace_back(word);
    }
  }
  return changed;
}

std::vector<AxisColumn> axis_columns(const std::vector<Trial>& trials) {
  Columns columns(trials.size());
  for (std::size_t trial = 0; trial < trials.size(); ++trial) {
    for (const std::string_view word : flag_words(trials[trial].flags)) {
      columns.set(trial, word);
    }
  }
  return columns.take();
}

}  // namespace hone::cli::reporting
