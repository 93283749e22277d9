#include "search/race.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hone {
namespace {

using Times = std::vector<double>;

constexpr std::size_t fewest_rounds = 5;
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

void run_rounds(Ledger& ledger, const std::vector<Result*>& field, std::size_t most, double until,
                const std::function<bool(const std::vector<Times>&)>& is_decided) {
  double round_seconds = 0;
  for (const Result* result : field) {
    round_seconds += result->time_us() * 1e-6;
  }
  const double allowed = std::min(0.05, (until - ledger.seconds()) / 8);
  const auto rounds = static_cast<std::size_t>(
      std::clamp<double>(allowed / round_seconds, fewest_rounds, static_cast<double>(most)));
  std::vector<Times> times(field.size());
  for (std::size_t round = 0; round < rounds && (round < fewest_rounds || !is_decided(times));
       ++round) {
    for (std::size_t turn = 0; turn < field.size(); ++turn) {
      const std::size_t i = round % 2 == 0 ? turn : field.size() - 1 - turn;
      if (field[i]->ok()) {
        ledger.time_again(*field[i], times[i]);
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

void race(Ledger& ledger, const std::vector<Result*>& field, double until) {
  run_rounds(ledger, field, most_rounds, until,
             [](const std::vector<Times>& times) { return std::ranges::all_of(times, is_steady); });
}

bool beats(Ledger& ledger, Result& challenger, Result& holder, double margin, double until) {
  if (&challenger != &holder && challenger.ok() && holder.ok()) {
    run_rounds(ledger, {&challenger, &holder}, most_rounds_of_two, until,
               [&](const std::vector<Times>& times) {
                 const Times so_far = gains(times[0], times[1]);
                 const auto won =
                     std::ranges::count_if(so_far, [&](double gain) { return gain >= margin; });
                 const auto rounds = static_cast<double>(so_far.size());
                 return std::abs(2 * static_cast<double>(won) - rounds) >=
                        lopsided * std::sqrt(rounds);
               });
  }
  if (&challenger == &holder || !challenger.ok() || !holder.ok()) {
    return challenger.ok() && !holder.ok();
  }
  const Times all = gains(challenger.measurement.times_us, holder.measurement.times_us);
  return median(all) >= margin && quantile(all, 0.25) > 1;
}

}  // namespace hone
