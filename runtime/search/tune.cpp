#include "search/tune.hpp"

#include <algorithm>

#include "search/judge.hpp"
#include "support/text.hpp"

namespace hone {

Tuning tune(TuneRequest request, Builder& builder, Measurer& measurer, const Clock& clock) {
  Ledger ledger(request.space, builder, measurer, clock);
  Explorer explorer(ledger, request.progress);
  explorer.start();

  const Reference reference = ledger.prepare();
  if (!reference.inconclusive.empty()) {
    throw Declined(reference.inconclusive, Declined::Until::later);
  }
  std::vector<std::string> limitations;
  if (!reference.unstable.empty()) {
    request.space.keep_results();
    limitations.push_back(
        cat("only variants that cannot change results were tried, since ", reference.unstable));
  }

  // The races take about this many launches.
  constexpr double race_launches = 80;
  const double budget = request.budget_seconds;
  const double reserve = std::min(
      budget / 2, std::min(0.1 * budget, 0.3) + race_launches * 1e-6 * ledger.baseline().time_us());
  const bool complete = explorer.run(budget - reserve);
  if (!complete && ledger.trials().size() == 1) {
    throw Declined("the budget ended before any variant was tried; raise HONE_BUDGET");
  }
  if (!complete) {
    limitations.emplace_back("the budget ended the search");
  }

  const Result& winner = pick_winner(ledger, budget);
  return {.baseline = ledger.trial(request.space.baseline()),
          .winner = ledger.trial(winner.point),
          .build = winner.candidate.build,
          .trials = ledger.trials(),
          .timed = ledger.timed(),
          .cut_by_budget = !complete,
          .limitation = join(limitations, ", ")};
}

}  // namespace hone
