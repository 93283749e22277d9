#include "trial/bench.hpp"

#include <algorithm>

#include "support/deadline.hpp"

namespace hone {
namespace {

// A sample lasts at least this long, so that what events add to it does not count.
constexpr double sample_us = 150;
constexpr double max_batch = 24;
// A kernel that runs longer than this is steady in one run, and too dear to run for nothing.
constexpr double long_kernel_us = 2000;
// From here on, what the last launch left in the caches hardly counts, and one sample will rank it.
constexpr double settled_kernel_us = 500;
// Two samples this close need no third.
constexpr double agreement = 1.01;
// An idle GPU takes a while to raise its clock.
constexpr Seconds warm_up{0.02};

/// The driver would not start a launch. Unlike a fault, this leaves the context healthy.
class LaunchRefused : public Error {
 public:
  using Error::Error;
};

}  // namespace

Bench::Bench(Workspace workspace)
    : workspace_(std::move(workspace)),
      stopwatch_(workspace_.stream(), !workspace_.is_in_place()),
      arguments_(workspace_.layout().arguments) {
  for (Bytes& argument : arguments_) {
    argument_pointers_.push_back(argument.data());
  }
}

void Bench::load(const Build& build) {
  cuda::Module module(build);
  module.set_globals(workspace_.layout().globals, workspace_.stream());
  CUfunction function = module.function(build.symbol);
  loaded_.emplace(name_in_worker(build),
                  Loaded{std::move(module), function, build.traits.has_atomics});
}

void Bench::select(const Entrant& entrant) {
  Loaded& loaded = loaded_.at(entrant.code);
  if (loaded.carveout != entrant.geometry.carveout) {
    cuda::set_carveout(loaded.function, entrant.geometry.carveout);
    loaded.carveout = entrant.geometry.carveout;
  }
}

void Bench::launch(const Entrant& entrant) {
  const CUresult result =
      cuda::launch(cuda::driver(), loaded_.at(entrant.code).function, entrant.geometry,
                   workspace_.stream(), argument_pointers_.data());
  if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) {
    throw LaunchRefused(cuda::error_text(result));
  }
  cuda::check(result, "run the kernel");
}

double Bench::run_from_snapshot(const Entrant& entrant) {
  select(entrant);
  workspace_.restore();
  return stopwatch_.time_first([&] { launch(entrant); });
}

Reference Bench::prepare(const Entrant& baseline, const VerifyKernels& kernels, double tolerance,
                         std::uint64_t spare_bytes) {
  const Loaded& loaded = loaded_.at(baseline.code);
  workspace_.adopt_globals(loaded.module);
  verifier_.emplace(workspace_, kernels, tolerance);
  run_from_snapshot(baseline);
  Reference reference{verifier_->record(spare_bytes)};
  if (!reference.inconclusive.empty()) {
    return reference;
  }
  for (int run = loaded.has_atomics ? 4 : 1; run > 0; --run) {
    baseline_us_ = run_from_snapshot(baseline);
    verifier_->widen();
  }
  reference.unstable = verifier_->instability();
  for (const Deadline warm = deadline_in(warm_up);
       baseline_us_ < long_kernel_us && time_left(warm) > Seconds(0);) {
    baseline_us_ = sample(baseline);
  }
  reference.times_us = {baseline_us_};
  return reference;
}

void Bench::try_batching(const Entrant& baseline) {
  if (!loaded_.at(baseline.code).has_atomics) {
    run_from_snapshot(baseline);
    launch(baseline);
    is_repeatable_ = verifier_->is_unchanged();
  }
}

double Bench::sample(const Entrant& entrant) {
  select(entrant);
  const auto batch = static_cast<std::size_t>(std::clamp(sample_us / baseline_us_, 1.0, max_batch));
  if (!is_repeatable_) {
    return stopwatch_.time(
        batch, verifier_->undo_steps() + 1, [&] { verifier_->undo(); }, [&] { launch(entrant); });
  }
  const auto launch_times = [&](std::size_t count) {
    for (; count != 0; --count) {
      launch(entrant);
    }
  };
  // One untimed launch leaves the caches as the application's own loop would.
  const std::size_t untimed = baseline_us_ < settled_kernel_us ? 1 : 0;
  return stopwatch_.time(
             1, batch + untimed, [&] { launch_times(untimed); }, [&] { launch_times(batch); }) /
         static_cast<double>(batch);
}

Measurement Bench::check(const Entrant& entrant, double enough_us) {
  const double first_us = run_from_snapshot(entrant);
  Measurement measurement = verifier_->compare();
  if (measurement.status != Status::ok) {
    workspace_.restore();  // timings undo only what the baseline writes
    return measurement;
  }
  const bool is_long = first_us > long_kernel_us;
  measurement.times_us = {is_long && first_us > 1.5 * enough_us ? first_us : sample(entrant)};
  std::vector<double>& times = measurement.times_us;
  if (times.front() < std::min(enough_us, settled_kernel_us)) {
    times.push_back(sample(entrant));
    if (std::max(times[0], times[1]) > agreement * std::min(times[0], times[1])) {
      times.push_back(sample(entrant));
    }
  }
  return measurement;
}

Measurement Bench::run(const Entrant& entrant, std::optional<double> enough_us) {
  try {
    return enough_us ? check(entrant, *enough_us) : Measurement{.times_us = {sample(entrant)}};
  } catch (const LaunchRefused& refusal) {
    return {.status = Status::cannot_launch, .note = refusal.what()};
  }
}

void Bench::restore() const {
  workspace_.restore();
  cuda::synchronize(workspace_.stream());
}

}  // namespace hone
