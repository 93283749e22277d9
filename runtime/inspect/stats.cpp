#include "inspect/stats.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "model/usage.hpp"

namespace hone {
namespace {

// One NaN would spoil every sum, and the sorting.
double usable_seconds(double seconds) {
  return std::isfinite(seconds) && seconds > 0 ? seconds : 0;
}

std::optional<double> usable_factor(std::optional<double> factor) {
  return factor && std::isnormal(*factor) && *factor > 0 ? factor : std::nullopt;
}

SizeClassStats size_class_stats(const KernelUsage& usage) {
  return {.id = usage.key,
          .problem = usage.problem,
          .totals = {usage.launches, usable_seconds(usage.gpu_seconds),
                     usable_seconds(usage.tuning_seconds), usable_seconds(usage.saved_seconds)},
          .flags = usage.flags,
          .reason = usage.reason,
          // That of a winner which was dropped says nothing about what runs.
          .speedup = usage.flags.empty() ? std::nullopt : usable_factor(usage.speed_up),
          .with_tolerance = usable_factor(usage.with_tolerance)};
}

/// From what all its launches would take as the baseline, as the winners, and under a tolerance.
/// GPU time alone would not do as a weight, since a winner has run for only a part of it.
void combine_factors(KernelStats& kernel) {
  const bool has_time = kernel.totals.gpu_seconds > 0;
  double as_baseline = 0;
  double as_winners = 0;
  double under_tolerance = 0;
  bool has_speedup = false;
  bool has_offer = false;
  for (const SizeClassStats& size : kernel.size_classes) {
    const double seconds = has_time ? size.totals.gpu_seconds + size.totals.saved_seconds : 1;
    as_baseline += seconds;
    as_winners += seconds / size.speedup.value_or(1);
    under_tolerance += seconds / size.speedup.value_or(1) / size.with_tolerance.value_or(1);
    has_speedup = has_speedup || size.speedup;
    has_offer = has_offer || size.with_tolerance;
  }
  kernel.speedup = has_speedup ? usable_factor(as_baseline / as_winners) : std::nullopt;
  kernel.with_tolerance = has_offer ? usable_factor(as_winners / under_tolerance) : std::nullopt;
}

template <class Stats>
void sort_costliest_first(std::vector<Stats>& all) {
  std::ranges::stable_sort(all, std::greater<>(), [](const Stats& one) {
    return std::pair(one.totals.gpu_seconds, one.totals.launches);
  });
}

/// By the same size class with other code or settings, in a later run.
bool is_superseded(const KernelUsage& one, const ProgramUsage& usage) {
  return std::ranges::any_of(usage.kernels, [&](const KernelUsage& other) {
    return other.last_run > one.last_run &&
           std::tie(other.problem, other.kernel, other.source, other.device) ==
               std::tie(one.problem, one.kernel, one.source, one.device);
  });
}

ProgramStats program_stats(const ProgramUsage& usage) {
  ProgramStats program{.path = usage.path, .runs = usage.runs, .last_run = usage.last_run};
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  for (const KernelUsage& one : usage.kernels) {
    if (is_superseded(one, usage)) {
      continue;
    }
    const auto [place, is_new] =
        places.try_emplace({one.kernel, one.source, one.device}, program.kernels.size());
    if (is_new) {
      program.kernels.push_back({.kernel = one.kernel, .source = one.source, .device = one.device});
    }
    KernelStats& kernel = program.kernels[place->second];
    kernel.totals += kernel.size_classes.emplace_back(size_class_stats(one)).totals;
  }
  for (KernelStats& kernel : program.kernels) {
    sort_costliest_first(kernel.size_classes);
    combine_factors(kernel);
    program.totals += kernel.totals;
  }
  sort_costliest_first(program.kernels);
  return program;
}

}  // namespace

std::vector<ProgramStats> read_stats(const Cache& cache) {
  std::vector<ProgramStats> programs;
  cache.each<ProgramUsage>([&](const Store::File&, const ProgramUsage& usage) {
    programs.push_back(program_stats(usage));
  });
  std::ranges::sort(programs, [](const ProgramStats& a, const ProgramStats& b) {
    return std::tie(b.last_run, a.path) < std::tie(a.last_run, b.path);
  });
  return programs;
}

}  // namespace hone
