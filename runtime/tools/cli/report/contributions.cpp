#include "tools/cli/report/contributions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {
namespace {

/// For each trial, the one whose time stands for it: itself, a duplicate's original, or null.
std::vector<const Trial*> timings(const std::vector<Trial>& trials) {
  std::unordered_map<std::string_view, const Trial*> timed;
  for (const Trial& trial : trials) {
    if (is_timed(trial)) {
      timed.emplace(trial.flags, &trial);
    }
  }
  std::vector<const Trial*> found;
  found.reserve(trials.size());
  for (const Trial& trial : trials) {
    const auto original = is_timed(trial) || trial.status != Status::duplicate
                              ? timed.end()
                              : timed.find(original_of(trial));
    found.push_back(is_timed(trial)           ? &trial
                    : original != timed.end() ? original->second
                                              : nullptr);
  }
  return found;
}

std::uint64_t mix(std::uint64_t axis, std::uint64_t value) {
  std::uint64_t bits = (axis << 32U | value) + 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

/// The trials that have one value of an axis, each against one with the baseline's value.
struct Sample {
  const Trial* fastest = nullptr;
  std::vector<double> speedups;
  std::size_t same_code = 0;
  const Trial* winners_from = nullptr;
  const Trial* winners_to = nullptr;
};

Contribution weigh(Sample& sample, const Trial* fastest_from) {
  Contribution result{.pairs = sample.speedups.size()};
  if (result.pairs == 0) {
    if (sample.fastest != nullptr && fastest_from != nullptr) {
      result.evidence = Evidence::confounded;
      result.speedup = *fastest_from->time_us / *sample.fastest->time_us;
    }
    return result;
  }
  std::vector<double>& speedups = sample.speedups;
  std::ranges::sort(speedups);
  result.least = speedups.front();
  result.most = speedups.back();
  if (const Trial* from = sample.winners_from, *to = sample.winners_to; from != nullptr) {
    result.evidence = Evidence::winner;
    result.speedup = *from->time_us / *to->time_us;
    result.same_code = from == to;
    result.within_spread = std::abs(*from->time_us - *to->time_us) <=
                           std::max(from->spread_us.value_or(0), to->spread_us.value_or(0));
  } else {
    result.evidence = Evidence::pairs;
    result.speedup = std::sqrt(speedups[result.pairs / 2] * speedups[(result.pairs - 1) / 2]);
    result.same_code = sample.same_code == result.pairs;
  }
  return result;
}

class Analysis {
 public:
  explicit Analysis(const Report& report)
      : columns_(axis_columns(report.trials)),
        timings_(timings(report.trials)),
        hashes_(report.trials.size()),
        baseline_(find_trial(report, report.baseline.flags) - report.trials.data()),
        winner_(find_trial(report, report.winner.flags) - report.trials.data()) {
    for (std::size_t axis = 0; axis < columns_.size(); ++axis) {
      for (std::size_t trial = 0; trial < hashes_.size(); ++trial) {
        hashes_[trial] += mix(axis, columns_[axis].of_trial[trial]);
      }
    }
  }

  [[nodiscard]] const std::vector<AxisColumn>& columns() const { return columns_; }

  [[nodiscard]] Contribution of(std::size_t axis) const {
    const AxisColumn& column = columns_[axis];
    const std::uint32_t from = column.of_trial[baseline_];
    const std::uint32_t chosen = column.of_trial[winner_];
    std::map<std::uint32_t, Sample> found = samples(axis);
    const Trial* fastest_from = found[from].fastest;
    Contribution best;
    for (auto& [value, sample] : found) {
      if (value == from || (chosen != from && value != chosen)) {
        continue;
      }
      const Contribution next = weigh(sample, fastest_from);
      if (std::tie(next.evidence, next.speedup) > std::tie(best.evidence, best.speedup)) {
        best = next;
        best.to = column.values[value];
      }
    }
    best.axis = column.name;
    best.from = column.values[from];
    best.changed = chosen != from;
    best.to = best.changed ? column.values[chosen] : best.to;
    return best;
  }

 private:
  /// Equal for trials that differ in no other axis.
  [[nodiscard]] std::uint64_t rest(std::size_t trial, std::size_t axis) const {
    return hashes_[trial] - mix(axis, columns_[axis].of_trial[trial]);
  }

  [[nodiscard]] std::map<std::uint32_t, Sample> samples(std::size_t axis) const {
    const std::vector<std::uint32_t>& values = columns_[axis].of_trial;
    std::unordered_map<std::uint64_t, const Trial*> plain;
    for (std::size_t trial = 0; trial < values.size(); ++trial) {
      if (timings_[trial] != nullptr && values[trial] == values[baseline_]) {
        plain.emplace(rest(trial, axis), timings_[trial]);
      }
    }
    std::map<std::uint32_t, Sample> found;
    for (std::size_t trial = 0; trial < values.size(); ++trial) {
      const Trial* to = timings_[trial];
      if (to == nullptr) {
        continue;
      }
      Sample& sample = found[values[trial]];
      if (sample.fastest == nullptr || *to->time_us < *sample.fastest->time_us) {
        sample.fastest = to;
      }
      if (const auto from = plain.find(rest(trial, axis)); from != plain.end()) {
        sample.speedups.push_back(*from->second->time_us / *to->time_us);
        sample.same_code += from->second == to ? 1 : 0;
        if (from->first == rest(winner_, axis)) {
          sample.winners_from = from->second;
          sample.winners_to = to;
        }
      }
    }
    return found;
  }

  std::vector<AxisColumn> columns_;
  std::vector<const Trial*> timings_;
  std::vector<std::uint64_t> hashes_;
  std::size_t baseline_;
  std::size_t winner_;
};

// The winner did not run against those, so an axis that only they moved was no part of the choice.
Report without_held_back(Report report) {
  std::unordered_set<std::string> held_back;
  for (const Trial& trial : report.trials) {
    if (trial.status == Status::needs_tolerance) {
      held_back.insert(trial.flags);
    }
  }
  std::erase_if(report.trials, [&](const Trial& trial) {
    return trial.flags != report.baseline.flags && trial.flags != report.winner.flags &&
           (held_back.contains(trial.flags) || held_back.contains(original_of(trial)));
  });
  return report;
}

}  // namespace

Contributions contributions(const Report& report) {
  const Report contest = without_held_back(report);
  const Analysis analysis(contest);
  Contributions result;
  for (std::size_t axis = 0; axis < analysis.columns().size(); ++axis) {
    const AxisColumn& column = analysis.columns()[axis];
    const std::uint32_t first = column.of_trial.front();
    if (std::ranges::all_of(column.of_trial, [&](std::uint32_t value) { return value == first; })) {
      result.constant.push_back(column.name + '=' + column.values[first]);
    } else {
      result.axes.push_back(analysis.of(axis));
    }
  }
  std::ranges::stable_sort(result.axes, {}, [](const Contribution& axis) {
    return std::tuple(!axis.changed, axis.evidence < Evidence::pairs, -axis.speedup);
  });
  return result;
}

const char* name_of(Evidence evidence) {
  constexpr std::array names{"none", "confounded", "pairs", "winner"};
  return names[static_cast<int>(evidence)];
}

}  // namespace hone::cli::reporting
