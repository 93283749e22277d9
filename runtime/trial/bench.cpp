#include "trial/bench.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/constants.hpp"
#include "support/deadline.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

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
constexpr std::size_t lead_in_laps = 12;
// Of a time with its lead-in, what is left at least if that was disturbed when it ran alone.
constexpr double least_share = 0.05;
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
      textures_(workspace_.layout().textures),
      stopwatch_(workspace_.stream(), !workspace_.is_in_place()) {}

void Bench::load_original(const Original& original, const Build& baseline) {
  const std::vector<Mirror>& variables = workspace_.layout().variables;
  Build own{.image = original.image};
  for (const Mirror& variable : variables) {
    own.globals.push_back({variable.symbol, variable.symbol, variable.bytes});
  }
  Loaded loaded{cuda::Module(own), nullptr, baseline.traits};
  loaded.function = loaded.module.function(original.symbol);
  for (const Mirror& variable : variables) {
    loaded.copies.emplace_back(variable, loaded.module.find_global(variable.symbol).value());
  }
  loaded_.emplace(name_in_worker(baseline), std::move(loaded));
}

void Bench::copy_held_apart(const Entrant& entrant, Copy which) {
  if (which == Copy::all_in) {
    textures_.fill_all(workspace_.stream());
  } else if (which == Copy::written_in) {
    textures_.fill_surfaces(workspace_.stream());
  } else {
    textures_.read_surfaces(workspace_.stream());
  }
  for (const auto& [variable, own] : loaded_.at(entrant.code).copies) {
    if (which == Copy::written_out && variable.is_written) {
      cuda::copy(variable.address, own, variable.bytes, workspace_.stream());
    } else if (which == Copy::all_in || (which == Copy::written_in && variable.is_written)) {
      cuda::copy(own, variable.address, variable.bytes, workspace_.stream());
    }
  }
}

void Bench::load(const Build& build) {
  if (const auto& original = workspace_.layout().original; original && loaded_.empty()) {
    load_original(*original, build);
    return;
  }
  cuda::Module module(build);
  module.set_globals(workspace_.layout().values.globals, workspace_.stream());
  CUfunction function = module.function(build.symbol);
  loaded_.emplace(name_in_worker(build), Loaded{std::move(module), function, build.traits});
}

void Bench::select(const Entrant& entrant) {
  Loaded& loaded = loaded_.at(entrant.code);
  if (loaded.carveout != entrant.geometry.carveout) {
    cuda::set_carveout(loaded.function, entrant.geometry.carveout);
    loaded.carveout = entrant.geometry.carveout;
  }
}

void Bench::launch(const Entrant& entrant, const Values& values) {
  std::vector<void*> arguments;
  arguments.reserve(values.arguments.size());
  for (const Bytes& argument : values.arguments) {
    arguments.push_back(const_cast<std::uint8_t*>(argument.data()));
  }
  const CUresult result = cuda::launch(cuda::driver(), loaded_.at(entrant.code).function,
                                       entrant.geometry, workspace_.stream(), arguments.data());
  if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
      result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
      result == CUDA_ERROR_INVALID_CLUSTER_SIZE) {
    throw LaunchRefused(cuda::error_text(result));
  }
  cuda::check(result, "run the kernel");
}

double Bench::run_once(const Entrant& entrant, const Values& values) {
  select(entrant);
  // The globals that kernels write are areas, which the Verifier has seen to.
  const Layout& layout = workspace_.layout();
  const auto set_constants = [&](const Values& to) {
    for (std::size_t i = 0; i < to.globals.size(); ++i) {
      if (values.globals[i].bytes != layout.values.globals[i].bytes &&
          std::ranges::count(layout.written_globals, to.globals[i].name, &GlobalView::name) == 0) {
        loaded_.at(entrant.code).module.set_globals({to.globals[i]}, workspace_.stream());
      }
    }
  };
  set_constants(values);
  copy_held_apart(entrant, Copy::all_in);
  const double time_us = stopwatch_.time_first([&] { launch(entrant, values); });
  copy_held_apart(entrant, Copy::written_out);
  set_constants(layout.values);
  return time_us;
}

Reference Bench::prepare(const Entrant& baseline, const VerifyKernels& kernels, double precision,
                         std::uint64_t spare_bytes) {
  Loaded& loaded = loaded_.at(baseline.code);
  loaded.has_passed = true;
  workspace_.adopt_globals(loaded.module);
  checker_.emplace(
      workspace_, kernels, precision, spare_bytes, loaded.traits,
      [this, baseline](const Values& values) { last_us_ = run_once(baseline, values); });
  baseline_us_ = last_us_;
  for (const Deadline warm = deadline_in(workspace_.layout().is_gpu_busy ? Seconds(0) : warm_up);
       baseline_us_ < long_kernel_us && time_left(warm) > Seconds(0);) {
    baseline_us_ = sample(baseline);
  }
  return reference();
}

Reference Bench::perturb(const Entrant& baseline, Perturbation perturbation) {
  checker_.value().perturb(perturbation);
  if (checker_->is_timed_perturbed()) {
    baseline_us_ = sample(baseline);
  }
  return reference();
}

Reference Bench::reference() const {
  Reference reference = checker_->reference();
  reference.times_us = {baseline_us_};
  return reference;
}

void Bench::try_batching(const Entrant& baseline) {
  if (!loaded_.at(baseline.code).traits.has_atomics) {
    Verifier& verifier = checker_->timed();
    verifier.reset();
    run_once(baseline, workspace_.layout().values);
    launch(baseline, workspace_.layout().values);
    copy_held_apart(baseline, Copy::written_out);
    is_repeatable_ = verifier.is_unchanged();
    verifier.reset();
  }
}

// In an application a launch follows another kernel, and the gap between them is part of its cost.
// So an empty kernel leads in, whose own time is taken off.
double Bench::sample_with_undoing(const Entrant& entrant, std::size_t laps) {
  const auto lead_in = [&] { checker_->launch_empty_kernel(); };
  if (!lead_in_us_) {
    const auto alone = [&] { return stopwatch_.time(lead_in_laps, 2, lead_in, lead_in); };
    lead_in_us_ = std::min(alone(), alone());
  }
  const Verifier& verifier = checker_->timed();
  const double both_us = stopwatch_.time(
      laps,
      verifier.undo_steps() + textures_.surface_count() + loaded_.at(entrant.code).copies.size() +
          2,
      [&] {
        verifier.undo();
        copy_held_apart(entrant, Copy::written_in);
      },
      [&] {
        lead_in();
        launch(entrant, workspace_.layout().values);
      });
  return std::max(both_us - *lead_in_us_, least_share * both_us);
}

double Bench::skew_us(const Entrant& entrant) {
  std::optional<double>& known = loaded_.at(entrant.code).skew_us;
  if (!known) {
    std::array<double, 4> in_turn{};
    std::ranges::generate(in_turn, [&] { return sample_with_undoing(entrant, 1); });
    known = std::abs(std::min(in_turn[0], in_turn[2]) - std::min(in_turn[1], in_turn[3])) / 2;
  }
  return *known;
}

// Among other kernels that take turns, one may always get the same direction. Where some blocks
// take longer than others, that direction may lose to the baseline, and then it is the one to
// count.
double Bench::sample(const Entrant& entrant) {
  const double mean_us = sample_batch(entrant);
  if (!entrant.geometry.direction || mean_us >= baseline_us_) {
    return mean_us;
  }
  const double slower_us = mean_us + skew_us(entrant);
  return slower_us > agreement * baseline_us_ ? slower_us : mean_us;
}

double Bench::sample_batch(const Entrant& entrant) {
  select(entrant);
  textures_.fill_all(workspace_.stream());  // a check may have left perturbed data in them
  auto batch = static_cast<std::size_t>(std::clamp(sample_us / baseline_us_, 1.0, max_batch));
  batch += entrant.geometry.direction ? batch % 2 : 0;  // as many in each direction
  const Values& values = workspace_.layout().values;
  if (!is_repeatable_) {
    return sample_with_undoing(entrant, batch);
  }
  const auto launch_times = [&](std::size_t count) {
    for (; count != 0; --count) {
      launch(entrant, values);
    }
  };
  // One untimed launch leaves the caches as the application's own loop would.
  const std::size_t untimed = baseline_us_ < settled_kernel_us || has_short_variant_ ? 1 : 0;
  return stopwatch_.time(
             1, batch + untimed, [&] { launch_times(untimed); }, [&] { launch_times(batch); }) /
         static_cast<double>(batch);
}

bool Bench::has_folded_value(const Entrant& entrant, const Constant& constant) const {
  const std::vector<Mirror>& variables = workspace_.layout().variables;
  const auto mirror = std::ranges::find(variables, constant.variable,
                                        [](const Mirror& one) { return source_name(one.symbol); });
  const std::optional<CUdeviceptr> address =
      mirror != variables.end() ? mirror->address
                                : loaded_.at(entrant.code).module.find_global(constant.variable);
  if (!address) {
    return true;  // its code has no use for the variable
  }
  std::uint64_t bits = 0;
  cuda::download(&bits, *address + constant.offset, constant.size, workspace_.stream());
  return bits == constant.bits;
}

Measurement Bench::check_unfolded(const Entrant& entrant) {
  const auto address = loaded_.at(entrant.code).module.find_symbol(unfolding_switch);
  if (!address) {
    return {};
  }
  const auto set_switch = [&](std::uint32_t value) {
    cuda::upload(*address, &value, sizeof value, workspace_.stream());
  };
  const auto kernel = [&](const Values& values) { run_once(entrant, values); };
  set_switch(1);
  Measurement measurement = checker_->check(kernel, entrant.check);
  if (measurement.status == Status::ok) {
    measurement = checker_->check_rounding(kernel, entrant.check);
  }
  set_switch(0);
  measurement.note += ", with its constants not folded";
  return measurement;
}

Measurement Bench::check(const Entrant& entrant, double enough_us) {
  for (const Constant& constant : entrant.check.constants) {
    if (!has_folded_value(entrant, constant)) {
      return {.status = Status::cannot_launch,
              .note = cat(name_of(constant), " has been changed by a write that hone did not see")};
    }
  }
  if (entrant.check.is_final) {
    if (Measurement unfolded = check_unfolded(entrant); unfolded.status != Status::ok) {
      return unfolded;
    }
  }
  double first_us = 0;
  const auto kernel = [&](const Values& values) { first_us = run_once(entrant, values); };
  Measurement measurement = checker_->check(kernel, entrant.check);
  if (measurement.status != Status::ok) {
    return measurement;
  }
  has_short_variant_ |= first_us < settled_kernel_us;
  const bool is_long = first_us > long_kernel_us;
  const bool needs_no_time = entrant.check.is_final || (is_long && first_us > 1.5 * enough_us);
  measurement.times_us = {needs_no_time ? first_us : sample(entrant)};
  std::vector<double>& times = measurement.times_us;
  if (times.front() < std::min(enough_us, settled_kernel_us)) {
    times.push_back(sample(entrant));
    if (std::max(times[0], times[1]) > agreement * std::min(times[0], times[1])) {
      times.push_back(sample(entrant));
    }
  }
  // Most variants are too slow to win, and these checks would be most of their cost.
  if (bool& has_passed = loaded_.at(entrant.code).has_passed;
      !has_passed && (times.front() < enough_us || entrant.check.is_final)) {
    Measurement rounding = checker_->check_rounding(kernel, entrant.check);
    if (rounding.status != Status::ok) {
      return rounding;
    }
    has_passed = entrant.check.tolerance == 0;
    measurement.error = rounding.error && measurement.error
                            ? std::max(rounding.error, measurement.error)
                            : std::nullopt;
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
