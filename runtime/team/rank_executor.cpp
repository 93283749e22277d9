#include "team/rank_executor.hpp"

#include "backend/worker.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {

RankExecutor::RankExecutor(const KernelRef& kernel, Attempt& attempt)
    : engine_(kernel.engine),
      spec_(kernel.spec),
      attempt_(attempt),
      request_(attempt.request()),
      tuner_(attempt.tuner()) {}

int RankExecutor::jobs() const {
  const bool may_tune = engine_.may_tune() && engine_.affordable(spec_.budget).count() != 0;
  return may_tune ? static_cast<int>(engine_.compiler().jobs()) : 0;
}

void RankExecutor::start(const team::Compile& order) {
  try {
    if (!builder_) {
      builder_.emplace(engine_.compiler(), spec_.source, tuner_.target(), std::stop_token());
    }
    builder_->submit(order.ticket, order.recipe);
  } catch (const std::exception& error) {
    not_started_.push_back({order.ticket, std::nullopt, error.what(), true});
  }
}

std::optional<team::Compiled> RankExecutor::next_compiled() {
  if (!not_started_.empty()) {
    team::Compiled failed = std::move(not_started_.back());
    not_started_.pop_back();
    return failed;
  }
  const auto built = builder_ ? builder_->next(0) : std::nullopt;
  if (!built) {
    return std::nullopt;
  }
  return team::Compiled{built->ticket, built->build ? std::optional(*built->build) : std::nullopt,
                        built->failure, built->is_unavailable};
}

team::Claimed RankExecutor::claim(const team::Claim& order) {
  turn_ = tuner_.wait_for_turn({deadline_in(Seconds(order.wait_seconds))});
  return {turn_.has_value()};
}

team::Claimed RankExecutor::yield() {
  turn_.reset();
  return {};
}

Candidate RankExecutor::candidate_of(const CompiledVariant& variant) const {
  const ParameterValues values({variant.parameters.begin(), variant.parameters.end()});
  if (!satisfies(request_.constraints, values)) {
    throw ArgumentError("its parameters break a constraint");
  }
  const Shape shape = request_.source(values);
  const ShapeData& data = shape.data();
  check_shape(data, spec_.pinned.kernel);
  Candidate candidate{std::make_shared<const Build>(variant.build),
                      geometry_of(variant.launch, data)};
  const std::string obstacle =
      !takes_rule(data, variant.launch) ? "its shape is empty, or does not take that block"
      : !holds_for_shape(variant.guard, variant.launch, data)
          ? "its shape is not the one that the variant assumes"
          : launch_obstacle(tuner_.device().architecture, tuner_.device().multiprocessors,
                            variant.build, candidate.geometry);
  if (!obstacle.empty()) {
    throw ArgumentError(obstacle);
  }
  return candidate;
}

std::string RankExecutor::drop_out(const std::string& reason) {
  measurer_.reset();
  engine_.log().write(LogLevel::info,
                      cat(spec_.pinned.kernel, ": this rank runs no trials, since ", reason));
  return reason.empty() ? "an error" : reason;
}

team::Opened RankExecutor::open(const team::Open& order) {
  try {
    tuner_.check_means();
    if (!engine_.may_tune()) {
      throw Declined(cat("the mode is ", to_string(engine_.settings().mode)));
    }
    if (cuda::is_capturing(request_.shape.stream)) {
      throw Declined("a graph is being captured");
    }
    const Candidate baseline = candidate_of(order.baseline);
    measurer_ = tuner_.measurer(attempt_.make_call(*baseline.build), {});
    const Reference reference = measurer_->prepare(baseline);
    if (reference.inconclusive.empty()) {
      ++timed_;
    } else {
      (void)drop_out(reference.inconclusive);
    }
    return {reference};
  } catch (const Declined& why) {
    return {.declined = drop_out(why.what()),
            .is_lasting = why.is_lasting(),
            .is_inherent = why.is_inherent()};
  } catch (...) {
    return {.declined = drop_out(protocol::current_failure().message)};
  }
}

team::Tried RankExecutor::run(const team::Try& order) {
  if (!measurer_) {
    return {.declined = "the ranks' trials have failed"};  // it was asked before it dropped out
  }
  try {
    Candidate candidate = candidate_of(order.variant);
    candidate.check = order.check;
    timed_ += order.enough_us ? 1 : 0;
    return {order.enough_us ? measurer_->check(candidate, *order.enough_us)
                            : measurer_->time(candidate)};
  } catch (const ArgumentError& error) {
    return {{.status = Status::cannot_launch, .note = error.what()}};
  } catch (const Starved& starved) {
    // It may have hung on this rank's data, and would win unchecked if the rank dropped out.
    return {{.status = Status::timed_out, .note = starved.what()}};
  } catch (...) {
    return {.declined = drop_out(protocol::current_failure().message)};
  }
}

void RankExecutor::close() {
  compiled_ += builder_ ? builder_->compiled() : 0;
  builder_.reset();
  not_started_.clear();
  measurer_.reset();
  turn_.reset();
}

}  // namespace hone
