#include "service/chooser.hpp"

#include <ctime>

#include "backend/worker_measurer.hpp"
#include "cache/keys.hpp"
#include "ipc/machine_lock.hpp"
#include "search/tune.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

class WallClock final : public Clock {
 public:
  explicit WallClock(Deadline start) : start_(start) {}
  [[nodiscard]] double seconds() const override { return -time_left(start_).count(); }

 private:
  Deadline start_;
};

}  // namespace

Chooser::Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
                 Modules& modules, const ShapeData& shape, std::vector<PassedArgument> arguments)
    : service_(service),
      subject_(subject),
      signature_(signature),
      modules_(modules),
      shape_(shape),
      arguments_(std::move(arguments)),
      blank_{.kernel = subject.pinned.kernel,
             .source = subject.source->path(),
             .device = device_.name,
             .arch = device_.architecture.name(),
             .problem = to_string(size_class(shape)),
             .tolerance = subject.tolerance},
      key_(choice_key({*subject.source, subject.pinned.baseline_recipe(), subject.pinned.pins.axes,
                       subject.tolerance, blank_.device, blank_.arch, blank_.problem})) {}

Decision Chooser::choose() {
  Decision decision = decide();
  decision.report.compiled = compiled_;
  decision.report.seconds = WallClock(start_).seconds();
  return decision;
}

Decision Chooser::decide() {
  if (auto cached = from_cache()) {
    return std::move(*cached);
  }
  const Space space = make_space();
  const Mode mode = service_.settings().mode;
  if (mode == Mode::baseline) {
    return adopt(baseline(space, Outcome::untuned, "the mode is baseline"));
  }
  if (space.size() == 1) {
    return keep(baseline(space, Outcome::pinned, join(space.notes(), ", ")));
  }
  if (mode == Mode::cached) {
    return adopt(
        baseline(space, Outcome::untuned, "the mode is cached, and the cache has no choice"));
  }
  const auto fall_back = [&](const Error& error, bool may_pass) {
    Decision decision = adopt(baseline(space, Outcome::untuned, error.what()));
    decision.is_final = !may_pass;
    decision.is_warning = !may_pass;
    decision.report.reason += may_pass ? "; a later launch will try again" : "";
    return decision;
  };
  try {
    return tune_in_turn(space);
  } catch (const Declined& declined) {
    return fall_back(declined, declined.may_pass());
  } catch (const Error& error) {
    return fall_back(error, false);
  }
}

std::optional<Decision> Chooser::from_cache() {
  const Mode mode = service_.settings().mode;
  auto choice = mode == Mode::tune || mode == Mode::cached ? service_.cache().find<Choice>(key_)
                                                           : std::nullopt;
  if (!choice || (mode == Mode::tune && choice->cut_by_budget_ms != 0 &&
                  choice->cut_by_budget_ms < subject_.budget.count())) {
    return std::nullopt;
  }
  Report& report = choice->report;
  report.outcome = report.outcome == Outcome::tuned ? Outcome::cached : report.outcome;
  report.source = blank_.source;
  report.timed = 0;
  try {
    return adopt(*choice);
  } catch (const DriverError& error) {
    // Another machine's NVRTC may have been too new for this driver.
    service_.log().warning(
        cat(report.kernel, ": the cached choice is passed over: ", error.what()));
    return std::nullopt;
  }
}

Space Chooser::make_space() {
  const auto output = service_.compiler()
                          .start(subject_.source, subject_.pinned.baseline_recipe(), blank_.arch)
                          .get();
  compiled_ += output.was_compiled ? 1 : 0;
  Space space(subject_.pinned,
              {output.build, shape_, device_.architecture, subject_.tolerance == exact});
  for (const std::string& note : space.notes()) {
    service_.log().debug(cat(blank_.kernel, ": ", note));
  }
  for (const std::string& warning : space.warnings()) {
    service_.log().warning(warning);
  }
  return space;
}

Decision Chooser::tune_in_turn(const Space& space) {
  if (cuda::is_capturing(shape_.stream)) {
    throw Declined("a graph is being captured", Declined::Until::later);
  }
  if (!device_.unshareable.empty()) {
    throw Declined(device_.unshareable);
  }
  // Neither the stream's own work nor another's tuning counts against the budget.
  const Deadline before = std::chrono::steady_clock::now();
  cuda::synchronize(shape_.stream);
  const Seconds patience =
      std::clamp<Seconds>(6 * Seconds(subject_.budget), Seconds(60), Seconds(3600));
  const auto turn = ipc::lock_on_machine("hone-gpu-" + device_.uuid, deadline_in(patience));
  waited_ = -time_left(before);
  if (auto cached = from_cache()) {
    return std::move(*cached);
  }
  if (!turn) {
    throw Declined("another process is still tuning on this GPU", Declined::Until::later);
  }
  return keep(tune(space));
}

Choice Chooser::tune(const Space& space) {
  auto verify_kernels = start_verify_kernels(service_.compiler(), blank_.arch);
  const Call call{signature_, shape_, *space.situation().baseline, arguments_,
                  modules_.global_values(shape_.stream)};
  WorkerMeasurer measurer({worker_path(service_.settings().worker), device_.uuid,
                           take_snapshot(call, device_, service_.settings().max_memory),
                           std::move(verify_kernels), subject_.tolerance, subject_.budget});
  PoolBuilder builder(service_.compiler(), subject_.source, blank_.arch);
  std::size_t done = 0;
  const auto progress = [&](std::size_t now, std::size_t total) {
    done = now;
    service_.show_progress(blank_.kernel, now, std::max(total, now + 1));
  };
  const auto finish = [&] {
    compiled_ += builder.compiled();
    service_.show_progress(blank_.kernel, done, done);
  };
  Tuning tuning;
  try {
    const WallClock clock(start_ + std::chrono::duration_cast<Deadline::duration>(waited_));
    tuning =
        hone::tune({space, Seconds(subject_.budget).count(), progress}, builder, measurer, clock);
  } catch (const Error&) {
    finish();
    throw;
  }
  finish();

  Choice choice{blank_, *tuning.build, tuning.cut_by_budget ? subject_.budget.count() : 0};
  Report& report = choice.report;
  report.outcome = Outcome::tuned;
  report.reason = std::move(tuning.limitation);
  report.timed = tuning.timed;
  report.baseline = std::move(tuning.baseline);
  report.winner = std::move(tuning.winner);
  report.trials = std::move(tuning.trials);
  return choice;
}

Choice Chooser::baseline(const Space& space, Outcome outcome, std::string reason) const {
  Choice choice{blank_, *space.situation().baseline};
  Report& report = choice.report;
  report.outcome = outcome;
  report.reason = std::move(reason);
  report.baseline = report.winner = space.trial(space.baseline(), &choice.build);
  report.trials = {report.baseline};
  return choice;
}

Decision Chooser::adopt(const Choice& choice) {
  return {choice.report, modules_.load(choice.build)};
}

Decision Chooser::keep(Choice choice) {
  choice.created = std::time(nullptr);
  choice.report.compiled = compiled_;
  choice.report.seconds = WallClock(start_).seconds();
  Decision decision = adopt(choice);
  service_.cache().keep(key_, choice);
  return decision;
}

}  // namespace hone
