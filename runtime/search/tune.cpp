#include "search/tune.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/judge.hpp"
#include "search/strategy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr const char* no_time = "the budget ended before any variant was tried; raise HONE_BUDGET";

/// How a value orders among its axis's others: a block by its threads, bounds by their blocks.
double magnitude(const Dimension& dimension, std::string_view value) {
  double product = 1;
  for (const std::string_view factor : split(value, dimension.axis == &bounds_axis ? ',' : 'x')) {
    product *= parse_real(factor).value_or(NAN);
  }
  return product;
}

Domain domain_of(const Space& space) {
  Domain domain{.allows = [&space](const Point& point) { return space.allows(point); }};
  // Relaxed flags and assumptions tend to pay together, so all of them at once is a good start.
  Point bold = space.baseline();
  for (const Dimension& dimension : space.dimensions()) {
    const Effect effect = dimension.axis->effect;
    bold[domain.dimensions.size()] =
        (effect == Effect::rounding || effect == Effect::assumption) && dimension.values.size() > 1
            ? 1
            : 0;
    Domain::Dimension& numbers = domain.dimensions.emplace_back(Domain::Dimension{
        .compiles = dimension.axis->compiles, .assumes = effect == Effect::assumption});
    for (const std::string& value : dimension.values) {
      numbers.values.push_back(magnitude(dimension, value));
    }
  }
  domain.hints = {bold, space.without(Effect::assumption, bold),
                  space.without(Effect::rounding, bold), space.forced()};
  return domain;
}

/// What the judge needs: some compiles, and about this many launches.
double judging_seconds(double budget, double baseline_us) {
  constexpr double launches = 120;
  return std::min(budget / 2, std::min(0.2 * budget, 3.0) + launches * 1e-6 * baseline_us);
}

}  // namespace

Tuning tune(TuneRequest request, Builder& builder, Measurer& measurer, const Clock& clock) {
  Space& space = request.space;
  Ledger ledger(space, builder, measurer, clock);
  const StrategyOptions options{.exhaustive = request.is_exhaustive, .progress = request.progress};
  std::optional<Strategy> strategy(std::in_place, domain_of(space), ledger, options);
  strategy->start();

  Profile profile{.before = clock.seconds()};
  const Reference reference = ledger.prepare();
  profile.reference = clock.seconds() - profile.before;
  auto end_phase = [&, last = Profile::Phase{clock.seconds()}]() mutable {
    const Profile::Phase now{clock.seconds(), ledger.waiting_seconds(), ledger.trial_seconds()};
    const Profile::Phase then = std::exchange(last, now);
    return Profile::Phase{now.whole - then.whole, now.compiles - then.compiles,
                          now.trials - then.trials};
  };
  if (!reference.inconclusive.empty()) {
    throw Declined::inherently(reference.inconclusive, Declined::Until::later);
  }
  const double budget = request.budget_seconds;
  std::vector<std::string> limitations;
  if (!reference.unstable.empty()) {
    limitations.push_back(
        cat("only variants that cannot change results were tried, since ", reference.unstable));
    ledger.forget_requests(budget);
    if (ledger.pending() != 0) {
      throw Declined(no_time);
    }
    space.keep_results();
    strategy.emplace(domain_of(space), ledger, options);
    strategy->start();
  }

  const bool complete =
      strategy->run(budget - judging_seconds(budget, ledger.baseline().time_us()));
  if (!complete && ledger.timed() == 1 && !ledger.has_duplicates()) {
    throw Declined(no_time);
  }
  if (!complete) {
    limitations.emplace_back("the budget ended the search");
  }
  ledger.evaluate(space.forced(), budget);

  profile.search = end_phase();
  const auto [general, special] = pick_winners(ledger, budget);
  profile.races = end_phase();
  const auto pick = [&](const Result* result) {
    return space.pick(result->point, *result->candidate.build);
  };
  return {.baseline = ledger.trial(space.baseline()),
          .winner = ledger.trial((special != nullptr ? special : general)->point),
          .general = ledger.trial(general->point),
          .general_pick = pick(general),
          .special_pick = special != nullptr ? std::optional(pick(special)) : std::nullopt,
          .trials = ledger.trials(),
          .timed = ledger.timed(),
          .cut_by_budget = !complete,
          .limitation = join(limitations, ", "),
          .profile = profile};
}

}  // namespace hone
