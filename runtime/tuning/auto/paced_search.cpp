#include "tuning/auto/paced_search.hpp"

#include "model/codec.hpp"

namespace hone {
namespace {

/// Waits for no compile beyond the time when the trial worker must be gone.
class PacedBuilder final : public Builder {
 public:
  PacedBuilder(Builder& builds, const Allowance& allowance)
      : builds_(builds), allowance_(allowance) {}

  [[nodiscard]] std::size_t capacity() const override { return builds_.capacity(); }
  void submit(std::size_t ticket, const Recipe& recipe) override {
    builds_.submit(ticket, recipe);
    ++pending_;
  }

  std::optional<Built> next(double wait_seconds) override {
    const double left = time_left(allowance_.end_of_trials()).count();
    auto built = builds_.next(std::min(wait_seconds, left));
    if (!built && left < wait_seconds) {
      throw Declined("the run is about to end", Declined::Until::affordable);
    }
    pending_ -= built ? 1 : 0;
    return built;
  }

  /// The cache keeps them, so that the next run has time for their trials.
  void finish_builds() {
    while (pending_ != 0 && builds_.next(time_left(allowance_.end_of_trials()).count())) {
      --pending_;
    }
  }

 private:
  Builder& builds_;
  const Allowance& allowance_;
  std::size_t pending_ = 0;
};

}  // namespace

TuningResult search_at_pace(SearchOrder& order, const Prepared& current, Account& account,
                            const std::stop_token& cancel) {
  if (encode(current.signature) != encode(order.prepared.signature)) {
    throw Declined("its types are not those of the last run", Declined::Until::affordable);
  }
  order.prepared.spec.source = current.spec.source;
  Engine& engine = order.engine;
  Tuner& tuner = order.tuner;
  const Space space = tuner.prepare(with_globals_of(current, order.facts), cancel);
  if (space.size() == 1) {
    return tuner.pin(space, order.goal);
  }
  return tuner.in_turn(order.goal, cancel, [&] {
    const Allowance& allowance = engine.autopilot().allowance();
    order.snapshot.layout.is_gpu_busy = true;
    PoolBuilder pool(engine.compiler(), tuner.source(), tuner.target(), cancel);
    PacedBuilder builder(pool, allowance);
    try {
      PacedMeasurer trials({tuner.measurer(std::move(order.snapshot), cancel), order.costs,
                            order.worth, current.spec.budget, account, allowance, engine.cache(),
                            tuner.key(), cancel});
      Choice choice = tuner.tune(space, builder, trials, trials);
      // A later search goes on from here once the kernel is worth more.
      const auto reach = std::chrono::ceil<std::chrono::milliseconds>(trials.reach());
      choice.cut_by_budget_ms =
          std::min(choice.cut_by_budget_ms, std::max<std::int64_t>(reach.count(), 1));
      return choice;
    } catch (const Declined& why) {
      if (why.until() == Declined::Until::affordable && !allowance.is_long_run()) {
        builder.finish_builds();
      }
      throw;
    }
  });
}

}  // namespace hone
