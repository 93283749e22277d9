#include "backend/worker_measurer.hpp"

#include "source/gather.hpp"
#include "support/build_info.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr Seconds start_limit{60};
constexpr std::chrono::seconds driver_compile_limit{60};
// Each process is laid out anew, so a clash of addresses rarely comes twice.
constexpr int start_attempts = 8;

/// A worker that was killed says nothing of the kernel.
Declined::Until until_after(const Error& error) {
  return dynamic_cast<const ipc::Disconnected*>(&error) != nullptr ? Declined::Until::later
                                                                   : Declined::after(error).until();
}

}  // namespace

std::future<VerifyKernels> start_verify_kernels(Compiler& compiler, const std::string& arch,
                                                const std::stop_token& cancel) {
  const auto source = std::make_shared<const Source>(
      gather_source({"verify_kernels.cuh",
                     build_info::verify_source,
                     false,
                     {{"perturbation.cuh", build_info::perturbation_source}}},
                    {}));
  const auto start = [&](const char* option) {
    // The application can do without them, so they must never be compiled in its own process.
    return compiler.start(source, {.options = {option}}, arch, std::stop_source().get_token());
  };
  return std::async(std::launch::deferred,
                    [changes = start("-DHONE_NO_DIFFERENCES"),
                     differences = start("-DHONE_NO_CHANGES"), cancel]() mutable {
                      const Patience patience{.cancel = cancel};
                      if (!patience.sees_ready(changes) || !patience.sees_ready(differences)) {
                        throw Declined::cancelled();
                      }
                      return VerifyKernels{*changes.get().build, *differences.get().build};
                    });
}

void WorkerMeasurer::open_snapshot() {
  const protocol::OpenSnapshot request{setup_.device.uuid, setup_.snapshot.layout};
  const auto failure = [](const Error& error) {
    return cat("the trial worker could not start: ", error.what());
  };
  for (int attempt = 0; attempt < start_attempts; ++attempt) {
    try {
      worker_.reset();
      worker_ = setup_.started ? std::move(setup_.started)
                               : std::make_unique<Worker>(setup_.worker_path, "trial", variable_);
      if (worker_->ask(request, {deadline_in(start_limit), setup_.cancel},
                       setup_.snapshot.memory.get())) {
        return;
      }
    } catch (const Starved&) {
      throw;
    } catch (const UnavailableError& error) {
      if (!variable_.empty()) {
        throw Declined(failure(error));
      }
      // The application may have changed this since its driver started.
      variable_ = "CUDA_VISIBLE_DEVICES=" + setup_.device.visible_name;
    } catch (const Error& error) {
      throw Declined(failure(error), until_after(error));
    }
  }
  throw Declined("the trial worker could not map the snapshot at the application's addresses");
}

Reference WorkerMeasurer::start_worker() {
  open_snapshot();
  loaded_ = {name_in_worker(*baseline_.build)};
  if (!verify_kernels_) {
    verify_kernels_ = setup_.verify_kernels.get();
  }
  Reference reference;
  try {
    reference = worker_->ask(
        protocol::Prepare{*baseline_.build, baseline_.geometry, *verify_kernels_, setup_.precision,
                          setup_.snapshot.spare_bytes},
        {deadline_in(std::clamp(setup_.budget, Seconds(10), Seconds(3600))), setup_.cancel});
  } catch (const Starved&) {
    throw;
  } catch (const Declined& why) {
    throw Declined::lastingly(why.what());
  } catch (const ipc::TimedOut&) {
    throw Declined::lastingly("the baseline did not end in its trial within the budget");
  } catch (const Error& error) {
    if (until_after(error) == Declined::Until::later) {
      throw Declined(cat("the baseline's trial could not be finished: ", error.what()),
                     Declined::Until::later);
    }
    throw Declined::lastingly(cat("the baseline failed in its trial (", error.what(),
                                  "); name any memory that it reaches indirectly with uses()"));
  }
  baseline_us_ = reference.times_us.front();
  try {
    if (perturbation_ != Perturbation::unperturbed &&
        (!reference.inconclusive.empty() || !reference.hides_fusion.empty())) {
      reference =
          worker_->ask(protocol::Perturb{entrant_of(baseline_), perturbation_}, trial_patience());
      baseline_us_ = reference.times_us.front();
    }
  } catch (const Starved&) {
    throw;
  } catch (const ipc::TimedOut&) {
    perturbation_ = Perturbation::unperturbed;
    return start_worker();
  } catch (const Error&) {
    perturbation_ = perturbation_ == Perturbation::either_sign ? Perturbation::positive
                                                               : Perturbation::unperturbed;
    return start_worker();
  }
  try {
    if (may_batch_ && reference.inconclusive.empty()) {
      worker_->ask(protocol::TryBatching{entrant_of(baseline_)}, trial_patience());
    }
  } catch (const Starved&) {
    throw;
  } catch (const Error&) {
    may_batch_ = false;
    return start_worker();
  }
  return reference;
}

Reference WorkerMeasurer::prepare(const Candidate& baseline) {
  baseline_ = baseline;
  Reference reference = start_worker();
  shows_fusion_ = reference.hides_fusion.empty();
  if (reference.inconclusive.empty()) {
    // Now it can be timed as the candidates will be.
    const Measurement measurement = time(baseline);
    if (measurement.status != Status::ok) {
      throw Declined("the baseline failed in a trial: " + measurement.note, Declined::Until::later);
    }
    reference.times_us = measurement.times_us;
  }
  return reference;
}

Measurement WorkerMeasurer::check(const Candidate& candidate, double enough_us) {
  return run(candidate, enough_us);
}

Measurement WorkerMeasurer::time(const Candidate& candidate) {
  return run(candidate, std::nullopt);
}

Patience WorkerMeasurer::trial_patience() const {
  // A trial that hangs takes half of the GPU from an application that goes on using it.
  const double least = setup_.snapshot.layout.is_gpu_busy ? 0.5 : 2;
  // Copies and comparisons go at well over a gigabyte a second, even on a GPU that others share.
  const double memory = static_cast<double>(setup_.snapshot.layout.bytes()) / 1e9;
  return {deadline_in(Seconds(least + memory + 30e-6 * baseline_us_)), setup_.cancel};
}

Measurement WorkerMeasurer::run(const Candidate& candidate, std::optional<double> enough_us) {
  if (trial_patience().is_cancelled()) {
    throw Declined::cancelled();
  }
  if (!worker_) {
    // The search has been told what the checks can show, so they must not show less from now on.
    const Reference again = start_worker();
    if (!again.inconclusive.empty() || (shows_fusion_ && !again.hides_fusion.empty())) {
      throw Declined("the baseline's results changed between trials", Declined::Until::later);
    }
  }
  protocol::RunTrial request{std::nullopt, entrant_of(candidate), enough_us};
  Patience patience = trial_patience();
  if (loaded_.insert(name_in_worker(*candidate.build)).second) {
    request.build = *candidate.build;
    // A first launch may wait for the stream, so it must be a check's, which is not behind the
    // gate.
    request.enough_us = enough_us.value_or(0);
    if (candidate.build->is_ptx) {
      patience.deadline += driver_compile_limit;
    }
  }
  try {
    return worker_->ask(request, patience);
  } catch (const Starved&) {
    worker_.reset();
    throw;
  } catch (const ipc::TimedOut&) {
    worker_.reset();
    return {.status = Status::timed_out, .note = "it ran far longer than the baseline"};
  } catch (const Error& error) {
    // A fault spoils the worker's context for good.
    worker_.reset();
    return {.status = Status::crashed, .note = error.what()};
  }
}

}  // namespace hone
