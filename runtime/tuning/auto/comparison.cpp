#include "tuning/auto/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hone {
namespace {

constexpr double least_seen_gain = 1.01;
// So few pairs decide only if the two sets of times do not overlap.
constexpr std::size_t fewest_pairs = 4;
constexpr std::size_t most_pairs = 64;
// A winner is compared many times in its life, and chance is not to end it.
constexpr double overturning_split = 4;
constexpr double usual_drift = 1.1;
// Standard deviations from an even split of the pairs.
constexpr double telling_split = 2.5;
constexpr double most_saved_by_overlap_us = 2;

double ratio_of(const KernelUsage& usage, double baseline_us, double winner_us) {
  // Anything more is noise in the launch before.
  const double saved_us =
      std::min({baseline_us - winner_us, most_saved_by_overlap_us, usage.alone_us / 2});
  return usage.alone_us != 0 ? usage.alone_us / (usage.alone_us - saved_us)
                             : baseline_us / winner_us;
}

std::vector<double> ratios_of(const KernelUsage& usage) {
  std::vector<double> ratios(std::min(usage.baseline_us.size(), usage.winner_us.size()));
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    ratios[i] = ratio_of(usage, usage.baseline_us[i], usage.winner_us[i]);
  }
  return ratios;
}

}  // namespace

double seen_baseline_us(const KernelUsage& usage) {
  return usage.alone_us != 0 ? usage.alone_us : median(usage.baseline_us);
}

double seen_speed_up(const KernelUsage& usage) { return median(ratios_of(usage)); }

double credible_speed_up(const KernelUsage& usage, double in_trials) {
  if (usage.speed_up) {
    std::vector<double> ratios = ratios_of(usage);
    std::ranges::sort(ratios);
    const std::size_t quarter = ratios.size() / 4;
    return std::max(
        1.0, std::clamp(*usage.speed_up, ratios[quarter], ratios[ratios.size() - 1 - quarter]));
  }
  const double least =
      ratio_of(usage, std::ranges::min(usage.baseline_us), std::ranges::max(usage.winner_us));
  return std::min(seen_speed_up(usage), std::max({in_trials, least, least_seen_gain}));
}

double credible_baseline_us(const KernelUsage& usage) {
  return std::min(seen_baseline_us(usage), median(usage.winner_us) * usage.speed_up.value_or(1));
}

bool may_gain_by_overlap(const KernelUsage& usage) {
  return seen_baseline_us(usage) * (1 / seen_speed_up(usage) - 1) <= most_saved_by_overlap_us;
}

Comparison conclude(const KernelUsage& usage) {
  const std::vector<double> ratios = ratios_of(usage);
  if (ratios.size() < fewest_pairs) {
    return Comparison::open;
  }
  const auto [best, worst] = std::ranges::minmax(usage.winner_us);
  const auto [best_plain, worst_plain] = std::ranges::minmax(usage.baseline_us);
  const auto pairs = static_cast<double>(ratios.size());
  const bool was_faster = usage.speed_up.has_value();
  const double bar = was_faster ? 1 / least_seen_gain : least_seen_gain;
  const auto won = static_cast<double>(
      std::ranges::count_if(ratios, [&](double ratio) { return ratio >= bar; }));
  const bool is_clear = worst * bar < best_plain || best > worst_plain ||
                        std::abs(2 * won - pairs) >= telling_split * std::sqrt(pairs);
  if (is_clear && 2 * won > pairs) {
    return Comparison::faster;
  }
  if (was_faster ? pairs - 2 * won >= overturning_split * std::sqrt(pairs) : is_clear) {
    return Comparison::not_faster;
  }
  if (ratios.size() < most_pairs) {
    return Comparison::open;
  }
  return was_faster ? Comparison::faster : Comparison::not_faster;
}

bool is_as_compared(const KernelUsage& usage, double winner_us) {
  const auto [best, worst] =
      std::ranges::minmax(usage.alone_us != 0 ? std::vector{usage.alone_us} : usage.winner_us);
  return winner_us >= best / usual_drift - most_saved_by_overlap_us &&
         winner_us <= worst * usual_drift + most_saved_by_overlap_us;
}

}  // namespace hone
