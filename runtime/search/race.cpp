#include "search/race.hpp"

#include <algorithm>

namespace hone {

void race(Ledger& ledger, const std::vector<Result*>& field, double until) {
  double round_seconds = 0;
  for (const Result* result : field) {
    round_seconds += result->time_us() * 1e-6;
  }
  const double allowed = std::min(0.05, (until - ledger.seconds()) / 8);
  const auto rounds = static_cast<std::size_t>(std::clamp(allowed / round_seconds, 5.0, 15.0));
  std::vector<std::vector<double>> times(field.size());
  for (std::size_t round = 0; round < rounds; ++round) {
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

bool beats(Ledger& ledger, Result& challenger, Result& holder, double margin, double until) {
  if (&challenger != &holder && challenger.ok() && holder.ok()) {
    race(ledger, {&challenger, &holder}, until);
  }
  if (&challenger == &holder || !challenger.ok() || !holder.ok()) {
    return challenger.ok() && !holder.ok();
  }
  std::vector<double> gains(holder.measurement.times_us.size());
  std::ranges::transform(holder.measurement.times_us, challenger.measurement.times_us,
                         gains.begin(), std::divides<>());
  return median(gains) >= margin && quantile(gains, 0.25) > 1;
}

}  // namespace hone
