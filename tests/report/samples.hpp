#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tools/cli/report/record.hpp"

namespace hone::test {

inline Trial timed(std::string flags, double time_us, double error = 0) {
  return {.flags = std::move(flags),
          .status = Status::ok,
          .time_us = time_us,
          .spread_us = time_us / 100,
          .error = error,
          .block = 256,
          .resources = {.registers = 32},
          .occupancy = 0.5};
}

inline Trial failed(std::string flags, Status status, std::string note) {
  return {.flags = std::move(flags), .status = status, .note = std::move(note)};
}

/// The first trial is the baseline, and the second, if there is one, the winner.
inline Report tuning(std::vector<Trial> trials) {
  const Trial winner = trials[trials.size() > 1 ? 1 : 0];
  return {.kernel = "wave",
          .source = "wave.cu",
          .device = "GPU A",
          .arch = "sm_90",
          .problem = "2^20 threads",
          .outcome = Outcome::tuned,
          .tolerance = 1e-5,
          .baseline = trials.front(),
          .winner = winner,
          .general = winner,
          .trials = std::move(trials)};
}

inline Report simple_tuning() {
  return tuning({timed("-ftz=false -block=256", 100), timed("-ftz=true -block=256", 50, 2e-8)});
}

/// Under the default precision, where two faster variants could not win.
inline Report ieee_tuning() {
  Report report =
      tuning({timed("-ftz=false -block=256", 100), timed("-ftz=false -block=128", 80),
              timed("-ftz=true -block=128", 40, 2e-7), timed("-ftz=true -block=256", 50, 2e-7)});
  report.tolerance = ieee;
  report.trials[2].status = report.trials[3].status = Status::needs_tolerance;
  report.with_tolerance = report.trials[2];
  return report;
}

inline cli::reporting::Record record(Report report) {
  return cli::reporting::record_of({.report = std::move(report)}, "");
}

inline cli::reporting::Record record_on(std::string device, std::string problem) {
  Report report = simple_tuning();
  report.device = std::move(device);
  report.problem = std::move(problem);
  return record(std::move(report));
}

}  // namespace hone::test
