#include "search/history.hpp"

#include <algorithm>
#include <utility>

namespace hone::search {

using State = History::Build::State;

History::History(const Lattice& lattice, Evaluator& evaluator, std::size_t max_evaluations)
    : lattice_(lattice), evaluator_(evaluator), limit_(max_evaluations) {
  if (lattice.domain().listed.empty()) {
    Build& baseline = entry(lattice.origin());
    baseline.state = State::ready;
    due_.push_back(lattice.origin());
  }
}

void History::begin() {
  const Build& baseline = entry(lattice_.origin());
  if (baseline.state == State::ready && baseline.code == nullptr) {
    settle(lattice_.origin());
  }
}

void History::want(const Point& point) {
  Build& build = entry(point);
  if (build.state == State::unasked) {
    evaluator_.request(point);
    build.state = State::pending;
    pending_.push_back(point);
  }
  if (build.state == State::pending) {
    build.wanted.push_back(point);
  } else if (build.state == State::ready) {
    due_.push_back(point);
  }
  prefetch(point);
}

void History::prefetch(const Point& point) {
  if (lanes() > 1 && !known(point) && lattice_.allows(point)) {
    evaluator_.prefetch(point);
  }
}

std::optional<Point> History::collect(double until) {
  const double start = evaluator_.seconds();
  std::optional<Point> point = evaluator_.collect(until);
  waiting_seconds_ += evaluator_.seconds() - start;
  if (point) {
    ++collected_;
    const Build* build = &entry(*point);
    std::erase_if(pending_, [&](const Point& other) { return &entry(other) == build; });
    settle(*point);
  }
  return point;
}

void History::settle(const Point& point) {
  Build& build = entry(point);
  const std::vector<Point> wanted = std::exchange(build.wanted, {});
  const std::string code = evaluator_.code(point);
  if (code.empty()) {
    build.state = State::failed;
    if (!wanted.empty()) {
      samples_.push_back({wanted.front(), failure});
    }
    return;
  }
  build.state = State::ready;
  build.code = &codes_[code];
  build.code->builds.push_back(point);
  due_.insert(due_.end(), wanted.begin(), wanted.end());
  if (build.code->best.time != failure) {
    due_.push_back(lattice_.joined(point, build.code->best.point));
  }
}

bool History::time_due() {
  if (due_.empty()) {
    return false;
  }
  const Point point = std::move(due_.front());
  due_.pop_front();
  time(point);
  return true;
}

void History::time(const Point& point) {
  Code* code = entry(point).code;
  if (code == nullptr || spent() || !lattice_.allows(point) || asked(point)) {
    return;
  }
  const double start = evaluator_.seconds();
  const Sample sample{point, evaluator_.time(point).value_or(failure) * lattice_.handicap(point)};
  asked_.emplace(point, sample.time);
  ++calls_;
  if (code->launches.insert(lattice_.only(Part::launch, point)).second) {
    ++timings_;
    timing_seconds_ += evaluator_.seconds() - start;
  }
  samples_.push_back(sample);

  const bool assumes = lattice_.assumes(point);
  for (std::size_t scope = 0; scope < (assumes ? 1U : 2U); ++scope) {
    if (sample.time < best_[scope].time) {
      best_[scope] = sample;
    }
  }
  if (sample.time < code->best.time) {
    code->best = sample;
  }
  if (assumes && sample.time < best(Scope::general).time) {
    // The same code may come of assuming nothing.
    const auto twin = std::ranges::find_if(code->builds, [&](const Point& other) {
      const Point moved = lattice_.joined(other, point);
      return !lattice_.assumes(moved) && lattice_.allows(moved);
    });
    if (twin != code->builds.end()) {
      time(lattice_.joined(*twin, point));
    }
  }
}

void History::credit_duplicates() {
  for (const Scope scope : {Scope::any, Scope::general}) {
    if (const Sample winner = best(scope); winner.time != failure) {
      for (const Point& twin : entry(winner.point).code->builds) {
        time(lattice_.joined(twin, winner.point));
      }
    }
  }
}

double History::time_of(const Point& point) const {
  const auto found = asked_.find(point);
  return found != asked_.end() ? found->second : failure;
}

bool History::known(const Point& point) {
  const Code* code = entry(point).code;
  return code != nullptr && code->launches.contains(lattice_.only(Part::launch, point));
}

std::vector<Point> History::leaders(Scope scope, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    const Sample& sample = samples_[i];
    if (sample.time != failure && (scope == Scope::any || !lattice_.assumes(sample.point))) {
      order.emplace_back(sample.time, i);
    }
  }
  std::ranges::sort(order);
  std::set<const Code*> seen;
  std::vector<Point> points;
  for (std::size_t i = 0; i < order.size() && points.size() < count; ++i) {
    const Point& point = samples_[order[i].second].point;
    if (seen.insert(entry(point).code).second) {
      points.push_back(point);
    }
  }
  return points;
}

double History::seconds_per_timing() const {
  return timing_seconds_ / static_cast<double>(std::max<std::size_t>(timings_, 1));
}

double History::seconds_per_build() const {
  return waiting_seconds_ / static_cast<double>(std::max<std::size_t>(collected_, 1));
}

}  // namespace hone::search
