#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/formats/input.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/replay/replay_run.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

constexpr std::int64_t default_evaluations = 100;

constexpr const char* replay_footer =
    R"(A CSV file has a row for each configuration: its parameters, then
time_ms, which is empty if it failed. A combination that is absent is never tried.
A T4 file is as 'hone tune --t4', Kernel Tuner or KTT writes it.

Examples:
  hone replay gemm.csv --evaluations 100 --seed 1
  hone replay gemm_T4.json --evaluations 50 --json)";

RecordedSpace load(const std::string& path) {
  return within(path, [&] { return parse_space(read_bytes(path)); });
}

std::string as_text(const RecordedSpace& space, const Replay& run) {
  std::string best = "none";
  if (run.best_ms) {
    best =
        significant(*run.best_ms, 15) + " ms, at evaluation " + std::to_string(run.best_at) + ":";
    for (std::size_t d = 0; d < run.best.size(); ++d) {
      best += " " + space.parameters[d].name + "=" + space.parameters[d].values[run.best[d]];
    }
  }
  const double ms_each = 1e3 * run.search_seconds / static_cast<double>(run.evaluations);
  return "evaluated  " + std::to_string(run.evaluations) + " of " +
         counted(space.times_ms.size(), "configuration") + ", " + std::to_string(run.failures) +
         " failed\n" + "best       " + best + "\noptimum    " + significant(space.optimum_ms, 15) +
         " ms\nscore      " + fixed(score(space, run), 3) + "\nsearch     " + fixed(ms_each, 2) +
         " ms of CPU time an evaluation\n";
}

Result run_replay(const Given& given) {
  const auto count = [&](const std::string& option, std::int64_t least, std::int64_t otherwise) {
    return given.has(option) ? parse_count(option, given.one(option), least) : otherwise;
  };
  const std::int64_t evaluations = count("--evaluations", 1, default_evaluations);
  const std::int64_t seed = count("--seed", 0, 0);
  const RecordedSpace space = load(given.one("SPACE"));
  const Replay run = replay(space, evaluations, seed);
  return {given.json() ? replay_json(space, run, seed) : as_text(space, run)};
}

}  // namespace

Command replay_command() {
  return {"replay",
          "Run the search on a recorded space; needs no GPU",
          replay_footer,
          {
              {"SPACE", "", "Parameters and times, as CSV or T4", Option::Count::required},
              {"--evaluations", "N", "How many configurations to try (default: 100)"},
              {"--seed", "S", "The same seed gives the same search (default: 0)"},
          },
          run_replay};
}

}  // namespace hone::cli
