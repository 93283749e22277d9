#include "search/strategy.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "search/surrogate/surrogate.hpp"
#include "search/sweep.hpp"

namespace hone {
namespace {

using search::failure;
using search::Part;
using search::Scope;
using State = search::History::Build::State;

/// A domain with no more builds than this has them all made.
constexpr double cheap_builds = 64;
/// Enough for each register limit with each launch bound and cache policy.
constexpr double few_general_builds = 256;
constexpr double cheap_timings = 512;
/// What is spent on timings that the model sees no reason for, at one time.
constexpr double cheap_seconds = 1;

/// A smaller gain may be noise, and is no reason to go on.
constexpr double least_gain = 0.005;
/// A change that cost a point within so much of the best so much more will hardly help the best.
constexpr double peer_margin = 1.03;
constexpr double ruinous = 1.1;
constexpr std::size_t timings_per_build = 2;
/// One build in so many is for the best point that assumes nothing.
constexpr std::size_t general_period = 5;
/// More builds at once would be picked blindly, and each must be waited for and timed.
constexpr std::size_t most_guided_builds = 64;

constexpr std::size_t most_launches = 1024;
constexpr double fewest_launches = 12;
constexpr double spare_timings = 100;
constexpr double spare_seconds = 0.2;

/// How hard to look for one of the two optima.
struct Effort {
  Scope scope;
  std::size_t fewest_builds;
  std::size_t idle_builds;  ///< since the last gain, after which exploring ends
  std::size_t idle_timings;
  std::size_t polished_codes;
};

constexpr Effort overall{Scope::any, 80, 28, 200, 4};
constexpr Effort general{Scope::general, 0, 8, 40, 2};

}  // namespace

class Strategy::Search {
 public:
  Search(Domain domain, Evaluator& evaluator, StrategyOptions options)
      : evaluator_(evaluator),
        options_(std::move(options)),
        random_(options_.seed),
        lattice_(std::move(domain)),
        history_(lattice_, evaluator, options_.max_evaluations),
        surrogate_(lattice_, history_, random_),
        sweep_(lattice_, history_, depth()) {}

  void start() {
    if (std::exchange(started_, true)) {
      return;
    }
    for (const Point& hint : lattice_.domain().hints) {
      if (lattice_.allows(hint)) {
        history_.want(hint);
      }
    }
    if (options_.exhaustive) {
      sweep_.request();
    } else {
      request(Scope::any);
    }
  }

  bool run(double until) {
    until_ = until;
    start();
    history_.begin();
    const bool ended = (options_.exhaustive ? sweep() : guided()) || history_.spent();
    history_.credit_duplicates();
    if (ended && options_.progress) {
      const std::size_t done = std::max<std::size_t>(progress().first, 1);
      options_.progress(done, done);
    }
    return ended;
  }

 private:
  bool guided() {
    if (!explore(overall)) {
      return false;
    }
    if (options_.max_evaluations != 0) {
      return sweep();
    }
    if (!polish(overall, true)) {
      return false;
    }
    if (sweep_is_cheap()) {
      return sweep();
    }
    return !best_assumes() ||
           ((has_few_general_builds() || explore(general)) && polish(general) && polish_again());
  }

  /// So few that the polish reaches any of them, and the model would cost more than it saves.
  [[nodiscard]] bool has_few_general_builds() const {
    double builds = 1;
    for (const Domain::Dimension& dimension : lattice_.domain().dimensions) {
      if (dimension.compiles && !dimension.assumes) {
        builds *= static_cast<double>(dimension.values.size());
      }
    }
    return builds <= few_general_builds;
  }

  /// The search for the general optimum may come upon the overall one.
  bool polish_again() { return best_assumes() || polish(overall); }

  bool sweep() {
    return sweep_.run(until_, [this] { return go_on(); });
  }

  [[nodiscard]] bool sweep_is_cheap() const {
    const double unbuilt = lattice_.count(Part::build) - static_cast<double>(history_.builds());
    double timings = static_cast<double>(history_.codes()) * lattice_.count(Part::launch);
    if (!lattice_.all().empty()) {
      timings = std::min(timings, static_cast<double>(lattice_.all().size()));
    }
    const double left = timings - static_cast<double>(history_.timings());
    return (lattice_.count(Part::build) <= cheap_builds || unbuilt <= 1) &&
           (left <= fewest_launches ||
            (left <= cheap_timings && left * history_.seconds_per_timing() <= 4 * cheap_seconds));
  }

  [[nodiscard]] bool best_assumes() const {
    return history_.best(Scope::any).time < history_.best(Scope::general).time;
  }

  /// More than run at once, so that a worker has its next build while a timing holds this thread.
  [[nodiscard]] std::size_t depth() const {
    const std::size_t capacity = std::clamp<std::size_t>(
        evaluator_.capacity(), 1, options_.exhaustive ? SIZE_MAX / 2 : most_guided_builds);
    return capacity + (options_.max_evaluations != 0 ? 0 : (capacity + 1) / 2);
  }

  /// With so few builds left, half of the workers are idle.
  [[nodiscard]] std::size_t stragglers() const { return depth() / 3; }

  [[nodiscard]] std::pair<std::size_t, std::size_t> progress() const {
    const double builds = lattice_.count(Part::build);
    std::size_t done = history_.timings();
    auto total = static_cast<double>(options_.max_evaluations);
    if (options_.exhaustive) {
      done = history_.builds();
      total = std::min(builds, 1e18);
    } else if (options_.max_evaluations == 0) {
      const double launches = std::min(lattice_.count(Part::launch), double{most_launches});
      done += history_.builds();
      total = 3 * std::min(builds, 2 * cheap_builds) +
              launches * std::min(builds, double{overall.polished_codes});
    }
    return {done, std::max(static_cast<std::size_t>(total), done + 1)};
  }

  bool go_on() {
    if (options_.progress) {
      if (const auto [done, total] = progress(); std::exchange(reported_, done) != done) {
        options_.progress(done, total);
      }
    }
    return !history_.spent() && evaluator_.seconds() < until_;
  }

  void request(Scope scope) {
    while (history_.pending().size() < depth()) {
      std::optional<search::Surrogate::Suggestion> suggestion;
      if (scope == Scope::general || (++requests_ % general_period == 0 && best_assumes())) {
        suggestion = surrogate_.suggest(Scope::general, State::unasked);
      }
      if (!suggestion && scope == Scope::any) {
        suggestion = surrogate_.suggest(Scope::any, State::unasked);
      }
      if (!suggestion) {
        return;
      }
      history_.want(suggestion->point);
      if (const search::Sample& best = history_.best(scope); best.time != failure) {
        history_.prefetch(lattice_.joined(suggestion->point, best.point));
      }
    }
  }

  bool time_due() {
    while (go_on()) {
      if (!history_.time_due()) {
        return true;
      }
    }
    return false;
  }

  /// Times a build that has come in, if one has. A new code also gets the best launch so far, if
  /// `compare`.
  bool take_build(Scope scope, bool compare, const std::optional<Point>& build) {
    if (!build) {
      return false;
    }
    const search::Sample& best = history_.best(scope);
    if (compare && best.time != failure) {
      if (const Point point = lattice_.joined(*build, best.point); !history_.known(point)) {
        history_.want(point);
      }
    }
    return time_due();
  }

  /// Times another launch of what is built, if that promises more for its cost than a build does.
  bool time_launch(Scope scope) {
    const bool alone = history_.pending().empty();
    if (!alone && lattice_.count(Part::launch) == 1) {
      return false;
    }
    const auto launch = surrogate_.suggest(scope, State::ready);
    if (!launch) {
      return false;
    }
    if (const auto build = alone ? std::nullopt : surrogate_.suggest(scope, State::unasked)) {
      const double timing = history_.seconds_per_timing();
      if (static_cast<double>(launch->promise) * (timing + history_.seconds_per_build()) <
          static_cast<double>(build->promise) * timing) {
        return false;
      }
    }
    for (const Point& point : surrogate_.favourites(scope, history_.lanes() - 1)) {
      history_.prefetch(point);
    }
    history_.time(launch->point);
    return true;
  }

  /// Follows the model until that has stopped paying.
  bool explore(const Effort& effort) {
    double to_beat = failure;
    std::size_t builds = history_.builds();
    std::size_t timings = history_.timings();
    std::size_t spare = timings_per_build;
    bool refreshed = false;
    while (time_due()) {
      if (const double best = history_.best(effort.scope).time; best < to_beat) {
        to_beat = best * (1 - least_gain);
        builds = history_.builds();
        timings = history_.timings();
      }
      const std::size_t requested = history_.builds() + history_.pending().size();
      const bool idle =
          (history_.builds() >= builds + effort.idle_builds && requested >= effort.fewest_builds) ||
          history_.timings() >= timings + effort.idle_timings;
      // Until something has worked there is nothing to polish, so it holds out for longer.
      const bool hopeful = to_beat == failure && requested < 4 * effort.fewest_builds;
      if (idle && !hopeful && options_.max_evaluations == 0) {
        return true;
      }
      request(effort.scope);
      const bool waiting = !history_.pending().empty();
      if ((spare != 0 || !waiting) && time_launch(effort.scope)) {
        spare -= spare != 0 ? 1 : 0;
        refreshed = false;
      } else if (waiting) {
        if (!take_build(effort.scope, history_.seconds_per_timing() < history_.seconds_per_build(),
                        history_.collect(until_))) {
          return false;
        }
        spare = timings_per_build;
        refreshed = false;
      } else if (std::exchange(refreshed, true)) {
        return true;
      } else {
        surrogate_.refresh();
      }
    }
    return false;
  }

  /// All the launches of a point's build; where timings are slow, the most promising.
  bool try_launches(const Point& point) {
    std::vector<Point> points = lattice_.launches(point, most_launches, random_);
    std::erase_if(points, [&](const Point& other) { return history_.known(other); });
    const double affordable =
        std::max(cheap_seconds / std::max(history_.seconds_per_timing(), 1e-6), fewest_launches);
    if (!polished_.insert(history_.build(point).code).second) {
      return true;
    }
    if (static_cast<double>(points.size()) > fewest_launches) {
      points = surrogate_.ordered(std::move(points));
      points.resize(std::min(points.size(), static_cast<std::size_t>(affordable)));
    }
    for (const Point& other : points) {
      history_.prefetch(other);
    }
    for (const Point& other : points) {
      if (!go_on()) {
        return false;
      }
      history_.time(other);
    }
    return true;
  }

  bool try_leaders(Scope scope, std::size_t count) {
    return std::ranges::all_of(history_.leaders(scope, count),
                               [&](const Point& point) { return try_launches(point); });
  }

  /// More where launches are few and quick, since a code's first launch may not have suited it.
  [[nodiscard]] std::size_t codes_to_polish(const Effort& effort) const {
    const double timings =
        std::min(spare_timings, spare_seconds / std::max(history_.seconds_per_timing(), 1e-6));
    return std::max(effort.polished_codes,
                    static_cast<std::size_t>(timings / lattice_.count(Part::launch)));
  }

  /// Takes in all but `left` of the pending builds. While none is ready, it tries the launches of
  /// the leaders so far, most of which will still lead in the end.
  bool take_builds(const Effort& effort, std::size_t left) {
    while (history_.pending().size() > left) {
      std::optional<Point> build = history_.collect(evaluator_.seconds());
      if (!build && launches_are_quick()) {
        const std::vector<Point> leaders = history_.leaders(effort.scope, codes_to_polish(effort));
        const auto next = std::ranges::find_if(leaders, [&](const Point& point) {
          return !polished_.contains(history_.build(point).code);
        });
        if (next != leaders.end()) {
          if (!try_launches(*next)) {
            return false;
          }
          continue;
        }
      }
      if (!take_build(effort.scope, true, build ? build : history_.collect(until_))) {
        return false;
      }
    }
    return true;
  }

  /// Whether those of one code may be timed on the chance that it counts.
  [[nodiscard]] bool launches_are_quick() const {
    return lattice_.count(Part::launch) * history_.seconds_per_timing() < spare_seconds / 2;
  }

  /// Whether the change that makes a neighbour of the best has ruined a point that is as fast.
  [[nodiscard]] bool has_ruined_a_peer(const Point& neighbour, const search::Sample& best) const {
    return std::ranges::any_of(history_.samples(), [&](const search::Sample& peer) {
      if (peer.time > best.time * peer_margin || peer.time < best.time) {
        return false;
      }
      Point changed = peer.point;
      for (std::size_t d = 0; d < changed.size(); ++d) {
        changed[d] = neighbour[d] != best.point[d] ? neighbour[d] : changed[d];
      }
      const double time = history_.time_of(changed);
      return time != failure && time > peer.time * ruinous;
    });
  }

  void want_neighbours(Scope scope) {
    const search::Sample& best = history_.best(scope);
    if (best.time == failure) {
      return;
    }
    // The last dimensions hold the rewritings that take longest to compile.
    const std::vector<Point> neighbours = lattice_.neighbours(best.point, random_);
    for (const Point& point : neighbours | std::views::reverse) {
      if ((scope == Scope::any || !lattice_.assumes(point)) && !has_ruined_a_peer(point, best)) {
        history_.want(point);
      }
    }
  }

  /// Tries what lies next to the best, whatever the model thinks of it, while that gains.
  bool polish(const Effort& effort, bool general_may_follow = false) {
    const Scope scope = effort.scope;
    for (double to_beat = failure;;) {
      if (const double best = history_.best(scope).time; best < to_beat) {
        to_beat = best * (1 - least_gain);
        want_neighbours(scope);
      } else if (history_.pending().empty()) {
        return true;
      }
      if (!time_due() || !try_leaders(scope, 1) || !take_builds(effort, stragglers())) {
        return false;
      }
      if (history_.best(scope).time < to_beat) {
        continue;
      }
      // So that the workers are not idle during the timings that follow.
      if (general_may_follow && best_assumes() && !sweep_is_cheap()) {
        if (has_few_general_builds()) {
          want_neighbours(Scope::general);
        } else {
          request(Scope::general);
        }
      }
      const auto try_all_leaders = [&] { return try_leaders(scope, codes_to_polish(effort)); };
      if (!try_all_leaders() || !take_builds(effort, 0) || !try_all_leaders()) {
        return false;
      }
    }
  }

  Evaluator& evaluator_;
  StrategyOptions options_;
  search::Random random_;
  search::Lattice lattice_;
  search::History history_;
  search::Surrogate surrogate_;
  search::Sweep sweep_;
  std::set<const search::History::Code*> polished_;
  double until_ = 0;
  bool started_ = false;
  std::size_t requests_ = 0;
  std::size_t reported_ = 0;
};

Strategy::Strategy(Domain domain, Evaluator& evaluator, StrategyOptions options)
    : search_(std::make_unique<Search>(std::move(domain), evaluator, std::move(options))) {}

Strategy::~Strategy() = default;

void Strategy::start() { search_->start(); }

bool Strategy::run(double until) { return search_->run(until); }

}  // namespace hone
