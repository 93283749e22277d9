#include "search/judge.hpp"

#include <algorithm>

namespace hone {
namespace {

// What a relaxed flag must gain to stay, and the winner to replace the baseline.
constexpr double worthwhile = 1.02;
// What any other change must gain.
constexpr double measurable = 1.01;
// So far apart in the first timings that a race would only repeat them.
constexpr double obvious = 1.15;
constexpr std::size_t finalists = 6;

class Judge {
 public:
  Judge(Ledger& ledger, double until) : ledger_(ledger), until_(until) {}

  Result& pick() {
    Result* const baseline = &ledger_.baseline();
    Result* winner = fastest();
    while (Result* simpler = simpler_than(*winner)) {
      winner = simpler;
    }
    // The races so far picked their luckiest, so only a new one is fair evidence.
    return beats(*winner, *baseline, worthwhile) ? *winner : *baseline;
  }

 private:
  /// Taking turns makes drift in the GPU's clock fall on all alike.
  void race(const std::vector<Result*>& field) {
    double round_seconds = 0;
    for (const Result* result : field) {
      round_seconds += result->time_us() * 1e-6;
    }
    const double allowed = std::min(0.05, (until_ - ledger_.seconds()) / 8);
    const auto rounds = static_cast<std::size_t>(std::clamp(allowed / round_seconds, 5.0, 15.0));
    std::vector<std::vector<double>> times(field.size());
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t turn = 0; turn < field.size(); ++turn) {
        const std::size_t i = round % 2 == 0 ? turn : field.size() - 1 - turn;
        if (field[i]->ok()) {
          ledger_.time(*field[i], times[i]);
        }
      }
    }
    for (std::size_t i = 0; i < field.size(); ++i) {
      if (field[i]->ok()) {
        field[i]->measurement.times_us = std::move(times[i]);
      }
    }
  }

  /// By the margin in the median round, and at all in three rounds of four.
  bool beats(Result& challenger, Result& holder, double margin) {
    if (&challenger == &holder || !challenger.ok()) {
      return false;
    }
    race({&challenger, &holder});
    if (!challenger.ok() || !holder.ok()) {
      return challenger.ok();
    }
    std::vector<double> gains(holder.measurement.times_us.size());
    std::ranges::transform(holder.measurement.times_us, challenger.measurement.times_us,
                           gains.begin(), std::divides<>());
    return median(gains) >= margin && quantile(gains, 0.25) > 1;
  }

  Result* fastest() {
    std::vector<Result*> field = ledger_.ranking();
    const double cut = field.front()->time_us() * obvious;
    field.resize(std::min(field.size(), finalists));
    std::erase_if(field, [&](const Result* result) { return result->time_us() > cut; });
    if (field.size() > 1) {
      race(field);
      std::erase_if(field, [](const Result* result) { return !result->ok(); });
    }
    return field.empty() ? fastest() : std::ranges::min(field, {}, &Result::time_us);
  }

  [[nodiscard]] bool relaxes(std::size_t dimension) const {
    return ledger_.space().dimensions()[dimension].axis->effect == Effect::rounding;
  }

  /// Every step down this order gives up less precision, or else changes less.
  [[nodiscard]] std::pair<std::size_t, std::size_t> complexity(const Point& point) const {
    std::size_t relaxed = 0;
    for (std::size_t d = 0; d < point.size(); ++d) {
      relaxed += point[d] != 0 && relaxes(d) ? 1 : 0;
    }
    return {relaxed, changes(point)};
  }

  /// What there is instead of one change: the same without it and, for a relaxed flag, the best
  /// that does without it, since another cap or block may make up the loss.
  std::vector<Result*> alternatives(const Point& point, std::size_t dimension) {
    Point without = point;
    without[dimension] = 0;
    std::vector<Result*> found{ledger_.evaluate(without, until_)};
    if (relaxes(dimension)) {
      const auto ranking = ledger_.ranking();
      const auto best = std::ranges::find_if(ranking, [&](const Result* other) {
        return other->point[dimension] == 0 && complexity(other->point) < complexity(point);
      });
      found.push_back(best != ranking.end() && *best != found.front() ? *best : nullptr);
    }
    std::erase_if(found, [](const Result* other) { return other == nullptr || !other->ok(); });
    std::ranges::sort(found, {}, &Result::time_us);
    return found;
  }

  Result* simpler_than(Result& winner) {
    const Point point = winner.point;
    for (std::size_t d = 0; d < point.size(); ++d) {
      for (Result* other : point[d] != 0 ? alternatives(point, d) : std::vector<Result*>{}) {
        if (!winner.ok()) {
          return fastest();
        }
        if (winner.point != point) {
          return &winner;  // a simpler point has turned out to give the same code
        }
        if (other->ok() && complexity(other->point) < complexity(point) &&
            other->time_us() < winner.time_us() * obvious &&
            !beats(winner, *other, relaxes(d) ? worthwhile : measurable) && other->ok()) {
          return other;
        }
      }
    }
    return nullptr;
  }

  Ledger& ledger_;
  double until_;
};

}  // namespace

Result& pick_winner(Ledger& ledger, double until) { return Judge(ledger, until).pick(); }

}  // namespace hone
