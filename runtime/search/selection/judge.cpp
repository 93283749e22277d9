#include "search/selection/judge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "search/selection/race.hpp"
#include "search/selection/trimming.hpp"
#include "space/objection.hpp"

namespace hone {
namespace {

// What any other change must gain, and all the arguments that an assumption sheds may lose.
constexpr double measurable = 1.01;
constexpr std::size_t finalists = 6;
// Below this, the gap between launches is enough of a time to hide a part of any gain.
constexpr double short_kernel_us = 20;

bool is_costly(const Dimension& dimension) {
  return dimension.axis->effect == Effect::rounding || dimension.axis->effect == Effect::assumption;
}

/// Finds the winner among the results that assume something of the call, or those that do not.
class Judge {
 public:
  Judge(TrialRunner& runner, bool is_special, double until)
      : runner_(runner), space_(runner.space()), is_special_(is_special), until_(until) {}

  /// Null if none passed. A special winner may end up assuming nothing. It is not simplified so far
  /// that it no longer beats `rival`.
  Result* select(const Result* rival = nullptr) {
    look_ahead();
    while (Result* winner = fastest()) {
      spare_ = rival != nullptr
                   ? std::min(worthwhile, rival->time_us() / winner->time_us() / worthwhile)
                   : worthwhile;
      if (Result* const leader = &leader_of_search();
          handicap(*leader) < handicap(*winner) &&
          may_take_over(*leader, *winner, handicap(*winner) / handicap(*leader))) {
        winner = leader;
      }
      if (Result* peer = winner->ok() ? simplest_peer(*winner) : nullptr;
          peer != nullptr && may_take_over(*peer, *winner, free_margin())) {
        winner = peer;
      }
      while (Result* simpler = winner->ok() ? simpler_than(*winner) : nullptr) {
        winner = simpler;
      }
      for (std::size_t d = 0; d < winner->point.size(); ++d) {
        if (may_trim(d) && winner->ok() && winner->point[d] != 0) {
          const Result& whole = *winner;
          winner = trimmed(runner_, *winner, d, affordable(measurable), until_);
          note_loss(*winner, whole);
        }
      }
      if (runner_.confirm(*winner) && is_safe(*winner)) {
        return winner;
      }
    }
    return nullptr;
  }

  /// The winner, as far as the first timings tell; null if none passed.
  const Result* likeliest() {
    if (contenders().empty()) {
      return nullptr;
    }
    const Result& leader = leader_of_search();
    const Result* const peer = simplest_peer(leader);
    return peer != nullptr ? peer : &leader;
  }

  /// Has idle workers compile what the likeliest winner will be set against.
  void look_ahead() {
    if (const Result* const likely = likeliest()) {
      (void)plan_reversions(*likely);
    }
  }

 private:
  [[nodiscard]] double free_margin() const {
    return runner_.baseline().time_us() < short_kernel_us ? std::sqrt(measurable) : measurable;
  }
  [[nodiscard]] double margin_of(std::size_t dimension) const {
    return is_costly(space_.dimensions()[dimension]) ? worthwhile : free_margin();
  }
  [[nodiscard]] bool is_forced(std::size_t dimension) const {
    return is_special_ && space_.dimensions()[dimension].is_forced;
  }
  [[nodiscard]] bool may_trim(std::size_t dimension) const {
    return space_.dimensions()[dimension].axis->is_list && !is_forced(dimension);
  }

  /// Those that this contest admits, fastest first.
  std::vector<Result*> contenders() {
    std::vector<Result*> field = runner_.ranking();
    std::erase_if(field, [&](const Result* result) {
      return space_.assumes(result->point) != is_special_ || (is_special_ && !result->obeys_pins) ||
             space_.needs_tolerance(result->point);
    });
    return field;
  }

  [[nodiscard]] double handicap(const Result& result) const {
    double product = 1;
    for (std::size_t d = 0; d < result.point.size(); ++d) {
      product *= result.point[d] != 0 ? handicap_of(space_.dimensions()[d]) : 1;
    }
    return product;
  }

  /// The fastest with its handicap, whose neighbours the search has built. There must be one.
  Result& leader_of_search() {
    return *std::ranges::min(contenders(), {}, [&](const Result* result) {
      return result->time_us() * handicap(*result);
    });
  }

  Result* fastest() {
    for (auto field = contenders(); !field.empty(); field = contenders()) {
      const double cut = field.front()->time_us() * obvious;
      while (field.size() > finalists) {
        field.pop_back();
      }
      std::erase_if(field, [&](const Result* result) { return result->time_us() > cut; });
      if (field.size() > 1) {
        race(runner_, field, until_);
        std::erase_if(field, [](const Result* result) { return !result->ok(); });
      }
      if (!field.empty()) {
        return std::ranges::min(field, {}, &Result::time_us);
      }
    }
    return nullptr;
  }

  /// For one of many steps whose losses add up. One that is lost in the noise is always affordable.
  [[nodiscard]] double affordable(double margin) const {
    return std::min(margin, std::max(spare_, std::sqrt(measurable)));
  }

  void note_loss(const Result& simpler, const Result& before) {
    spare_ *= simpler.ok() && before.ok() ? before.time_us() / simpler.time_us() : 1;
  }

  bool may_take_over(Result& other, Result& winner, double margin) {
    if (!loses_little(runner_, other, winner, affordable(margin), until_)) {
      return false;
    }
    note_loss(other, winner);
    return true;
  }

  /// Nothing if the constraints forbid it.
  [[nodiscard]] std::optional<Point> reverted(Point point, std::size_t dimension) const {
    const bool can_revert = std::exchange(point[dimension], 0) != 0 && !is_forced(dimension);
    return can_revert && space_.allows(point) ? std::optional(point) : std::nullopt;
  }

  /// What there is instead of one change: the same without it and, for a costly change, the best
  /// that does without it, since another cap or block may make up the loss.
  std::vector<Result*> alternatives(const Point& point, std::size_t dimension) {
    const auto without = reverted(point, dimension);
    if (!without) {
      return {};
    }
    std::vector<Result*> found{runner_.evaluate(*without, until_)};
    if (is_costly(space_.dimensions()[dimension])) {
      const auto field = contenders();
      const auto best = std::ranges::find_if(field, [&](const Result* other) {
        return other->point[dimension] == 0 &&
               space_.complexity(other->point) < space_.complexity(point);
      });
      found.push_back(best != field.end() && *best != found.front() ? *best : nullptr);
    }
    std::erase_if(found, [](const Result* other) { return other == nullptr || !other->ok(); });
    std::ranges::sort(found, {}, &Result::time_us);
    return found;
  }

  /// The simplest of those that seem as fast. It may be many changes away, and needs no compile.
  Result* simplest_peer(const Result& winner) {
    Result* simplest = nullptr;
    for (Result* other : contenders()) {
      if (other->time_us() < winner.time_us() * free_margin() &&
          space_.complexity(other->point) <
              space_.complexity((simplest != nullptr ? *simplest : winner).point)) {
        simplest = other;
      }
    }
    return simplest;
  }

  /// Whether the times so far suggest that a point could do without one of its changes.
  bool seems_idle(const Result& result, std::size_t dimension) {
    const double limit = result.time_us() * margin_of(dimension);
    const auto field = contenders();
    return std::ranges::any_of(field, [&](const Result* other) {
      return other->point[dimension] == 0 && other->time_us() < limit;
    });
  }

  /// The dimensions in which to look for something simpler, those that seem idle first. Each change
  /// that goes leads to another compile, so idle workers go ahead as if all of those will.
  std::vector<std::size_t> plan_reversions(const Result& winner) {
    std::vector<std::size_t> order(winner.point.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t d) { return !reverted(winner.point, d); });
    const auto needed =
        std::ranges::stable_partition(order, [&](std::size_t d) { return seems_idle(winner, d); });
    const auto look_ahead = [&](const std::optional<Point>& point) {
      if (point && runner_.has_idle_workers(until_)) {
        runner_.request(*point);
      }
    };
    Point last = winner.point;
    for (auto d = order.begin(); d != needed.begin(); ++d) {
      const auto next = reverted(last, *d);
      if (next && space_.assumes(*next) == is_special_) {
        look_ahead(last = *next);
      }
    }
    for (const Point& start : {last, winner.point}) {
      for (const std::size_t d : order) {
        look_ahead(reverted(start, d));
      }
      for (std::size_t d = 0; start == last && d < last.size(); ++d) {
        for (const Point& point :
             may_trim(d) ? lacking_one(space_, last, d) : std::vector<Point>()) {
          look_ahead(point);
        }
      }
    }
    return order;
  }

  Result* simpler_than(Result& winner) {
    const Point point = winner.point;
    for (const std::size_t d : plan_reversions(winner)) {
      for (Result* other : alternatives(point, d)) {
        if (winner.point != point) {
          return &winner;  // a simpler point has turned out to give the same code
        }
        if (space_.complexity(other->point) < space_.complexity(point) &&
            (space_.dimensions()[d].axis->effect == Effect::rounding
                 ? loses_little(runner_, *other, winner, margin_of(d), until_)
                 : may_take_over(*other, winner, margin_of(d)))) {
          return other;
        }
      }
    }
    return nullptr;
  }

  /// Marks it as failed if not.
  bool is_safe(Result& winner) {
    const Point parameters = space_.parameters_of(winner.point);
    if (changes(parameters) == 0) {
      return true;
    }
    // One compile is worth waiting for beyond the budget, or all of the search would be lost.
    const SharedBuild plain = runner_.build(parameters, std::max(until_, runner_.seconds() + 30));
    std::string why =
        plain ? objection(space_, winner.point, *plain) : "its parameters alone did not compile";
    if (!why.empty()) {
      winner.measurement = {.status = Status::wrong, .note = std::move(why)};
    }
    return winner.ok();
  }

  TrialRunner& runner_;
  Space& space_;
  bool is_special_;
  double until_;
  double spare_ = worthwhile;  ///< what the winner may still lose by being made simpler
};

Result* select_general(TrialRunner& runner, double until) {
  Result* const best = Judge(runner, false, until).select();
  // The races so far picked their luckiest, so only new ones are fair evidence.
  return beats(runner, *best, runner.baseline(), worthwhile, until) ? best : &runner.baseline();
}

/// Whether the first timings show half of what a specialisation must gain.
bool assuming_may_pay(TrialRunner& runner) {
  const std::vector<Result*> ranking = runner.ranking();
  const auto general = std::ranges::find_if(
      ranking, [&](const Result* result) { return !runner.space().assumes(result->point); });
  return general == ranking.end() ||
         (*general)->time_us() > ranking.front()->time_us() * std::sqrt(worthwhile);
}

}  // namespace

double handicap_of(const Dimension& dimension) {
  if (dimension.is_forced || !dimension.axis->compiles() || dimension.axis == &parameter_axis) {
    return 1;
  }
  return std::sqrt(is_costly(dimension) ? worthwhile : measurable);
}

Winners select_winners(TrialRunner& runner, Survey& survey, double until) {
  const Space& space = runner.space();
  const bool is_forced = changes(space.forced()) != 0;
  const bool may_specialise = is_forced || assuming_may_pay(runner);
  // The general winner needs few compiles, so its races run beside those for the special one.
  Judge special_judge(runner, true, until);
  if (const Result* const likely = may_specialise ? special_judge.likeliest() : nullptr) {
    runner.request(space.without(Effect::assumption, likely->point));
    special_judge.look_ahead();
    survey.prepare(*likely);
    runner.evaluate(space.without(Effect::assumption, likely->point), until);
  } else if (Judge judge(runner, false, until); const Result* const plain = judge.likeliest()) {
    judge.look_ahead();
    survey.prepare(*plain);
  }
  Result* general = select_general(runner, until);
  survey.look_ahead();
  Result* const special =
      may_specialise ? special_judge.select(is_forced || !general->ok() ? nullptr : general)
                     : nullptr;
  if (!general->ok() ||
      (special != nullptr && special != general && !space.assumes(special->point))) {
    general = select_general(runner, until);
  }
  const bool stays = special != nullptr && special->ok() && space.assumes(special->point) &&
                     (is_forced || beats(runner, *special, *general, worthwhile, until));
  return {general->ok() ? general : &runner.baseline(), stays ? special : nullptr};
}

}  // namespace hone
