#include "search/selection/race.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hone {
namespace {

using Times = std::vector<double>;

constexpr std::size_t fewest_rounds = 5;
// Rounds this long are dear. One will do if it agrees with the earlier times, and the median of
// three passes over a stray one.
constexpr double long_round_seconds = 0.02;
constexpr std::size_t long_rounds = 3;
constexpr std::size_t most_rounds = 15;
// A close race of two decides what the winner is made of, so it may go on for longer.
constexpr std::size_t most_rounds_of_two = 61;
// How many standard deviations from an even split of the rounds settle it. Five rounds must agree.
constexpr double lopsided = 2.2;
// Times that agree to a fraction of the least margin that counts need no more rounds.
constexpr double steady = 1.004;

bool is_steady(const Times& times) {
  return times.empty() || std::ranges::max(times) <= steady * std::ranges::min(times);
}

Times gains(const Times& challenger, const Times& holder) {
  Times ratios(std::min(challenger.size(), holder.size()));
  std::ranges::transform(holder, challenger, ratios.begin(), std::divides<>());
  return ratios;
}

bool is_lopsided(const Times& gains, double margin) {
  const auto won = std::ranges::count_if(gains, [&](double gain) { return gain >= margin; });
  const auto rounds = static_cast<double>(gains.size());
  return std::abs(2 * static_cast<double>(won) - rounds) >= lopsided * std::sqrt(rounds);
}

bool repeats_earlier_times(const std::vector<Result*>& field, const std::vector<Times>& times) {
  return std::ranges::equal(field, times, [](const Result* result, const Times& own) {
    return !result->ok() || is_steady({result->time_us(), own.front()});
  });
}

void run_rounds(TrialRunner& runner, const std::vector<Result*>& field, std::size_t most,
                double until, const std::function<bool(const std::vector<Times>&)>& is_decided) {
  double round_seconds = 0;
  for (const Result* result : field) {
    round_seconds += result->time_us() * 1e-6;
  }
  const double start = runner.seconds();
  const double share = (until - start) / 8;
  const double affordable = std::min(0.05, share) / round_seconds;
  std::vector<Times> times(field.size());
  const auto is_over = [&](std::size_t rounds) {
    if (round_seconds > long_round_seconds) {
      return rounds == long_rounds || (rounds == 1 && repeats_earlier_times(field, times));
    }
    // The clock counts too: to restore a kernel's outputs can take far longer than the kernel.
    return rounds >= fewest_rounds &&
           (rounds == most || static_cast<double>(rounds + 1) > affordable ||
            runner.seconds() - start > share || is_decided(times));
  };
  for (std::size_t round = 0; !is_over(round); ++round) {
    for (std::size_t turn = 0; turn < field.size(); ++turn) {
      const std::size_t i = round % 2 == 0 ? turn : field.size() - 1 - turn;
      if (field[i]->ok()) {
        runner.time_again(*field[i], times[i]);
      }
    }
  }
  for (std::size_t i = 0; i < field.size(); ++i) {
    if (field[i]->ok()) {
      field[i]->measurement.times_us = std::move(times[i]);
    }
  }
}

}  // namespace

void race(TrialRunner& runner, const std::vector<Result*>& field, double until) {
  run_rounds(runner, field, most_rounds, until,
             [](const std::vector<Times>& times) { return std::ranges::all_of(times, is_steady); });
}

bool beats(TrialRunner& runner, Result& challenger, Result& holder, double margin, double until) {
  if (&challenger != &holder && challenger.ok() && holder.ok()) {
    run_rounds(runner, {&challenger, &holder}, most_rounds_of_two, until,
               [&](const std::vector<Times>& times) {
                 return !challenger.ok() || !holder.ok() ||
                        is_lopsided(gains(times[0], times[1]), margin);
               });
  }
  if (&challenger == &holder || !challenger.ok() || !holder.ok()) {
    return challenger.ok() && !holder.ok();
  }
  const Times all = gains(challenger.measurement.times_us, holder.measurement.times_us);
  return median(all) >= margin && (all.size() < fewest_rounds || quantile(all, 0.25) > 1);
}

bool loses_little(TrialRunner& runner, Result& other, Result& winner, double margin, double until) {
  return other.ok() && winner.ok() && other.time_us() < winner.time_us() * obvious &&
         !beats(runner, winner, other, margin, until) && other.ok();
}

}  // namespace hone
