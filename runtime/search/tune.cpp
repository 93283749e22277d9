#include "search/tune.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/selection/judge.hpp"
#include "search/selection/survey.hpp"
#include "search/strategy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// How a value orders among its axis's others.
double magnitude(const Dimension& dimension, std::string_view value) {
  double product = 1;
  for (const std::string_view factor : split(value, dimension.axis->factor_separator)) {
    product *= parse_real(factor).value_or(NAN);
  }
  return product;
}

/// Each makes one change to the baseline's PTX, and so needs only the assembler. They come first,
/// since a machine with few cores may not get through many compiles from the source.
std::vector<Point> rewritings_of_baseline(const Space& space) {
  constexpr std::size_t values_of_each = 4;
  std::vector<Point> points;
  for (std::uint16_t value = 1; value <= values_of_each; ++value) {
    for (std::size_t d = 0; d < space.dimensions().size(); ++d) {
      const Dimension& dimension = space.dimensions()[d];
      if (dimension.axis->stage == Stage::passes && value < dimension.values.size()) {
        points.emplace_back(space.forced())[d] = value;
      }
    }
  }
  return points;
}

Domain domain_of(const Space& space) {
  Domain domain{.allows = [&space](const Point& point) { return space.allows(point); }};
  // Relaxed flags and assumptions tend to pay together, so all of them at once is a good start.
  Point bold = space.baseline();
  for (const Dimension& dimension : space.dimensions()) {
    const Effect effect = dimension.axis->effect;
    // Maths flags that cannot win are left to the survey.
    const std::size_t count = effect == Effect::rounding && space.launch_info().precision <= ieee
                                  ? 1
                                  : dimension.values.size();
    const bool is_bold =
        (effect == Effect::rounding || effect == Effect::assumption) && !dimension.axis->may_race;
    bold[domain.dimensions.size()] = is_bold && count > 1 ? 1 : 0;
    Domain::Dimension& numbers =
        domain.dimensions.emplace_back(Domain::Dimension{.compiles = dimension.axis->compiles(),
                                                         .assumes = effect == Effect::assumption,
                                                         .handicap = handicap_of(dimension)});
    for (std::size_t i = 0; i < count; ++i) {
      numbers.values.push_back(magnitude(dimension, dimension.values[i]));
    }
  }
  domain.hints = rewritings_of_baseline(space);
  domain.hints.insert(domain.hints.end(), {bold, space.without(Effect::assumption, bold),
                                           space.without(Effect::rounding, bold), space.forced()});
  return domain;
}

/// What the judge needs: some compiles, and about this many launches.
double judging_seconds(double budget, double baseline_us) {
  constexpr double launches = 120;
  return std::min(budget / 2, std::min(0.2 * budget, 3.0) + launches * 1e-6 * baseline_us);
}

/// Takes out of the space what the reference could not tell right from wrong. Gives the reason, or
/// nothing if the space is as it was.
std::string keep_to_evidence(Space& space, const Reference& reference) {
  // Where the code can show that a variant fuses alike, the TrialRunner looks at that.
  const bool needs_rounding =
      !reference.hides_fusion.empty() && space.launch_info().baseline->traits.fusion.empty();
  if (!reference.unstable.empty()) {
    for (const Effect effect : {Effect::order, Effect::rounding, Effect::assumption}) {
      space.leave_out(effect);
    }
    return cat("only variants that cannot change results were tried, since ", reference.unstable);
  }
  if (!reference.uniform.empty()) {
    if (space.has_parameters()) {
      throw Declined::inherently(reference.uniform + ", so it cannot check its parameters",
                                 Declined::Until::later);
    }
    const bool had_flags = space.leave_out(Effect::rounding);
    return (needs_rounding && space.leave_out(Effect::assumption)) || had_flags
               ? "nothing that could round otherwise was tried, since " + reference.uniform
               : "";
  }
  return needs_rounding && space.leave_out(Effect::assumption)
             ? "nothing is assumed of the call, since " + reference.hides_fusion
             : "";
}

}  // namespace

Tuning tune(TuneRequest request, Builder& builder, Measurer& measurer, const Clock& clock) {
  Space& space = request.space;
  TrialRunner runner(space, builder, measurer, clock);
  const StrategyOptions options{.exhaustive = request.is_exhaustive, .progress = request.progress};
  std::optional<Strategy> strategy(std::in_place, domain_of(space), runner, options);
  strategy->start();

  Profile profile{.before = clock.seconds()};
  const Reference reference = runner.prepare();
  profile.reference = clock.seconds() - profile.before;
  auto end_phase = [&, last = Profile::Phase{clock.seconds()}]() mutable {
    const Profile::Phase now{clock.seconds(), runner.waiting_seconds(), runner.trial_seconds()};
    const Profile::Phase then = std::exchange(last, now);
    return Profile::Phase{now.whole - then.whole, now.compiles - then.compiles,
                          now.trials - then.trials};
  };
  if (!reference.inconclusive.empty()) {
    throw Declined::inherently(reference.inconclusive, Declined::Until::later);
  }
  const double budget = request.budget_seconds;
  std::vector<std::string> limitations;
  if (std::string why = keep_to_evidence(space, reference); !why.empty()) {
    limitations.push_back(std::move(why));
    runner.forget_requests(budget);
    if (runner.pending() != 0) {
      throw OutOfTime();
    }
    strategy.emplace(domain_of(space), runner, options);
    strategy->start();
  }

  const bool complete =
      strategy->run(budget - judging_seconds(budget, runner.baseline().time_us()));
  if (!complete && runner.timed() == 1 && !runner.has_duplicates()) {
    throw OutOfTime();
  }
  if (!complete) {
    limitations.emplace_back("the budget ended the search");
  }
  runner.evaluate(space.forced(), budget);

  profile.search = end_phase();
  Winners winners;
  const Result* with_tolerance = nullptr;
  do {
    Survey survey(runner, budget);
    winners = select_winners(runner, survey, budget);
    with_tolerance = survey.run(winners.winner());
  } while (!winners.winner().ok());
  const auto [general, special] = winners;
  profile.races = end_phase();
  const auto compiled = [&](const Result* result) {
    return space.compiled(result->point, *result->candidate.build);
  };
  return {.baseline = runner.trial(space.baseline()),
          .winner = runner.trial(winners.winner().point),
          .general = runner.trial(general->point),
          .general_variant = compiled(general),
          .special_variant = special != nullptr ? std::optional(compiled(special)) : std::nullopt,
          .trials = runner.trials(),
          .timed = runner.timed(),
          .cut_by_budget = !complete,
          .limitation = join(limitations, ", "),
          .profile = profile,
          .with_tolerance = with_tolerance != nullptr
                                ? std::optional(runner.trial(with_tolerance->point))
                                : std::nullopt};
}

}  // namespace hone
