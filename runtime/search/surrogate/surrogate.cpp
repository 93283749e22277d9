#include "search/surrogate/surrogate.hpp"

#include <algorithm>
#include <numeric>

namespace hone::search {
namespace {

constexpr std::size_t random_starts = 10;
constexpr std::size_t largest_whole_pool = 32768;
constexpr std::size_t sampled_pool = 1024;
constexpr std::size_t sampled_launches = 64;
constexpr std::size_t surrounded_codes = 3;
constexpr std::size_t most_modelled = 224;
constexpr std::size_t most_fitted = 96;
constexpr int fit_steps = 8;
/// Of the number of samples. It bounds how much more the best ranks count than the rest.
constexpr double rank_offset = 0.1;

}  // namespace

Surrogate::Surrogate(const Lattice& lattice, History& history, Random& random)
    : lattice_(lattice),
      history_(history),
      random_(random),
      covariance_(lattice.domain()),
      posterior_(covariance_),
      whole_(!lattice.all().empty() && lattice.all().size() <= largest_whole_pool) {}

void Surrogate::offer(const Point& point) {
  if (!history_.asked(point) && pooled_.insert(point).second) {
    pool_.push_back({point, &history_.build(point), lattice_.assumes(point)});
    posterior_.add_candidate(point);
  }
}

void Surrogate::surround(const Point& point) {
  for (const Point& other : lattice_.neighbours(point, random_)) {
    offer(other);
  }
}

void Surrogate::refresh() {
  if (whole_ && !pool_.empty()) {
    return;
  }
  pool_.clear();
  pooled_.clear();
  remodel();
  std::vector<Point> leaders = history_.leaders(Scope::any, surrounded_codes);
  const std::vector<Point> drawn =
      lattice_.sample(whole_ ? largest_whole_pool : sampled_pool, leaders, random_);
  for (const Point& point : drawn) {
    offer(point);
  }
  if (whole_) {
    return;
  }
  // With many assumptions to choose from, hardly any draw makes none.
  for (std::size_t i = 0; i < drawn.size() / 4; ++i) {
    if (const Point point = lattice_.general(drawn[i]); lattice_.allows(point)) {
      offer(point);
    }
  }
  const std::vector<Point> general = history_.leaders(Scope::general, 1);
  leaders.insert(leaders.end(), general.begin(), general.end());
  for (const Point& leader : leaders) {
    surround(leader);
    for (const Point& point : lattice_.launches(leader, sampled_launches, random_)) {
      offer(point);
    }
  }
  // Many builds at a launch that is known to be good.
  for (std::size_t i = 0; i < drawn.size() / 2 && !leaders.empty(); ++i) {
    const Point point = lattice_.joined(drawn[i], leaders[i % leaders.size()]);
    if (lattice_.allows(point)) {
      offer(point);
    }
  }
}

void Surrogate::remodel() {
  beliefs_.clear();
  posterior_ = Posterior(covariance_);
  for (const std::size_t i : modelled_) {
    posterior_.observe(history_.samples()[i].point);
  }
  for (const Candidate& candidate : pool_) {
    posterior_.add_candidate(candidate.point);
  }
}

std::vector<std::size_t> Surrogate::thinned(std::vector<std::size_t> samples, std::size_t count) {
  if (samples.size() <= count) {
    return samples;
  }
  // The fastest show where the optimum is, and a draw from the rest shows where it is not.
  std::ranges::stable_sort(samples, {}, [&](std::size_t i) { return history_.samples()[i].time; });
  std::vector<std::size_t> rest(samples.begin() + static_cast<std::ptrdiff_t>(count / 3),
                                samples.end());
  samples.resize(count / 3);
  random_.choose(rest, count - samples.size());
  samples.insert(samples.end(), rest.begin(), rest.end());
  return samples;
}

std::vector<double> Surrogate::targets(const std::vector<std::size_t>& samples) const {
  // Ranks, because a few very slow points, and the failures, would swamp the rest.
  std::vector<double> values;
  values.reserve(samples.size());
  for (const std::size_t i : samples) {
    values.push_back(history_.samples()[i].time);
  }
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(values.size());
  for (double& value : values) {
    const auto ties = std::ranges::equal_range(sorted, value);
    const auto twice = (ties.begin() - sorted.begin()) + (ties.end() - sorted.begin()) - 1;
    value = std::log(static_cast<double>(twice) / 2 + rank_offset * count);
  }
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (double& value : values) {
    value -= mean;
  }
  return values;
}

void Surrogate::refit() {
  if (learnt_ > most_modelled) {
    modelled_.resize(learnt_);
    std::iota(modelled_.begin(), modelled_.end(), 0);
    modelled_ = thinned(modelled_, most_modelled * 2 / 3);
  }
  const std::vector<std::size_t> fitted = thinned(modelled_, most_fitted);
  std::vector<Point> points;
  points.reserve(fitted.size());
  for (const std::size_t i : fitted) {
    points.push_back(history_.samples()[i].point);
  }
  covariance_.fit(points, targets(fitted), fit_steps);
  next_fit_ = learnt_ > most_modelled ? learnt_ + most_modelled / 3
                                      : std::min(learnt_ + learnt_ / 3, most_modelled + 1);
  if (whole_) {
    remodel();
  } else {
    refresh();
  }
}

void Surrogate::learn() {
  if (pool_.empty()) {
    refresh();
  }
  const std::vector<Sample>& samples = history_.samples();
  if (samples.size() < random_starts ||
      (learnt_ == samples.size() && beliefs_.size() == pool_.size())) {
    return;
  }
  const bool fit_is_due = samples.size() >= next_fit_;
  for (; learnt_ < samples.size(); ++learnt_) {
    const Point& point = samples[learnt_].point;
    modelled_.push_back(learnt_);
    if (!fit_is_due) {
      posterior_.observe(point);
      if (!whole_ && (point == history_.best(Scope::any).point ||
                      point == history_.best(Scope::general).point)) {
        surround(point);
      }
    }
  }
  if (fit_is_due) {
    refit();
  }
  const std::vector<double> values = targets(modelled_);
  best_targets_.fill(static_cast<float>(std::ranges::max(values)));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool assumes = lattice_.assumes(samples[modelled_[i]].point);
    for (std::size_t scope = 0; scope < (assumes ? 1U : 2U); ++scope) {
      best_targets_[scope] = std::min(best_targets_[scope], static_cast<float>(values[i]));
    }
  }
  beliefs_ = posterior_.beliefs(values);
}

float Surrogate::uncrowded(const Point& point, float promise, float to_beat) const {
  float least = promise;
  const std::vector<Point>& pending = history_.pending();
  // The latest was picked by much the same model, so it is the likeliest to be close.
  for (auto other = pending.rbegin(); other != pending.rend() && least > to_beat; ++other) {
    least = std::min(least, promise * static_cast<float>(1 - covariance_.between(point, *other)));
  }
  return least;
}

std::optional<Surrogate::Suggestion> Surrogate::suggest(Scope scope, History::Build::State state) {
  learn();
  const float best = best_targets_[static_cast<std::size_t>(scope)];
  const Candidate* chosen = nullptr;
  float most = -1;
  for (std::size_t i = 0; i < pool_.size(); ++i) {
    Candidate& candidate = pool_[i];
    if (candidate.asked || (scope == Scope::general && candidate.assumes)) {
      continue;
    }
    // With no model yet, the pool's random order decides.
    float promise = beliefs_.empty() ? 0 : expected_improvement(beliefs_[i], best);
    if (promise <= most || candidate.build->state != state) {
      continue;
    }
    if (state == History::Build::State::unasked) {
      promise = uncrowded(candidate.point, promise, most);
    } else {
      candidate.asked = history_.asked(candidate.point);
    }
    if (promise > most && !candidate.asked) {
      most = promise;
      chosen = &candidate;
    }
  }
  if (chosen == nullptr) {
    return std::nullopt;
  }
  const bool blind = beliefs_.empty() && state == History::Build::State::unasked;
  return Suggestion{blind ? tempered(chosen->point) : chosen->point, most};
}

std::vector<Point> Surrogate::favourites(Scope scope, std::size_t count) {
  std::vector<std::pair<float, std::size_t>> order;
  for (std::size_t i = 0; count != 0 && i < beliefs_.size(); ++i) {
    const Candidate& candidate = pool_[i];
    if (!candidate.asked && candidate.build->state == History::Build::State::ready &&
        (scope == Scope::any || !candidate.assumes)) {
      order.emplace_back(
          -expected_improvement(beliefs_[i], best_targets_[static_cast<std::size_t>(scope)]), i);
    }
  }
  std::ranges::sort(order);
  std::vector<Point> points;
  for (std::size_t i = 0; i < std::min(count, order.size()); ++i) {
    points.push_back(pool_[order[i].second].point);
  }
  return points;
}

Point Surrogate::tempered(const Point& point) {
  if (!lattice_.domain().listed.empty()) {
    return point;
  }
  // The baseline's register count or block is seldom far off, while a random one often is.
  Point other = point;
  for (std::size_t d = 0; d < point.size(); ++d) {
    if (lattice_.domain().dimensions[d].values.size() > 2 && random_.below(2) == 0) {
      other[d] = 0;
    }
  }
  const bool fresh = history_.build(other).state == History::Build::State::unasked;
  return fresh && lattice_.allows(other) ? other : point;
}

std::vector<Point> Surrogate::ordered(std::vector<Point> points) {
  learn();
  if (modelled_.empty()) {
    return points;
  }
  Posterior posterior(covariance_);
  for (const std::size_t i : modelled_) {
    posterior.observe(history_.samples()[i].point);
  }
  for (const Point& point : points) {
    posterior.add_candidate(point);
  }
  std::vector<std::pair<float, std::size_t>> order;
  for (const Posterior::Belief belief : posterior.beliefs(targets(modelled_))) {
    order.emplace_back(belief.mean - belief.deviation, order.size());
  }
  std::ranges::sort(order);
  std::vector<Point> result;
  result.reserve(order.size());
  for (const auto& entry : order) {
    result.push_back(std::move(points[entry.second]));
  }
  return result;
}

}  // namespace hone::search
