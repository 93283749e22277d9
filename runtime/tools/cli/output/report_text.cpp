#include "tools/cli/output/report_text.hpp"

#include "tools/cli/output/precision.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

bool was_timed(const Report& report) { return report.baseline.time_us && report.winner.time_us; }

std::string origin(const Report& report) {
  switch (report.outcome) {
    case Outcome::tuned:
      return "compiled " + counted(report.compiled, "variant") + " and timed " +
             std::to_string(report.timed) + " in " + fixed(report.seconds, 1) + " s";
    case Outcome::cached:
      return "from the cache (--retune measures again)";
    case Outcome::pinned:
      return "the pins leave nothing to choose";
    case Outcome::untuned:
      break;
  }
  return "not tuned";
}

std::string error_text(double error) { return significant(error, 2); }

std::string outcome_text(const Report& report) {
  if (!was_timed(report)) {
    return "Nothing was timed.";
  }
  if (report.winner.flags == report.baseline.flags) {
    return "The baseline wins, at " + time_text(report.baseline) +
           (holds_variants_back(report) ? ": no variant that keeps its results" : ": no variant") +
           " is measurably faster.";
  }
  const std::string text = "Speed-up " + speedup_text(report) + ": " + time_text(report.winner) +
                           " against the baseline's " + time_text(report.baseline);
  return report.winner.error ? text + ", with error " + error_text(*report.winner.error) + "."
                             : text + ".";
}

std::string guard_text(const Report& report) {
  if (report.guard.empty()) {
    return "";
  }
  const Trial& general = report.general;
  std::string text = "The winner assumes " + report.guard +
                     ", which is checked at each launch. Any other call runs the " +
                     (general.flags == report.baseline.flags ? "baseline" : "general winner");
  if (general.time_us && report.baseline.time_us && general.flags != report.baseline.flags) {
    text += ", at " + time_text(general) + " (" +
            fixed(*report.baseline.time_us / *general.time_us, 2) + "x)";
  }
  return wrapped(text + ":") + "  " + general.flags + "\n";
}

std::string offer_text(const Report& report) {
  const std::optional<double> speedup = speedup_with_tolerance(report);
  if (!speedup) {
    return "";
  }
  const Trial& offer = *report.with_tolerance;
  std::string text = cat("A tolerance would give ", fixed(*speedup, 2), "x: ", time_text(offer),
                         offer.error ? ", with error " + error_text(*offer.error) : "", '.');
  if (const std::optional<double> tolerance = tolerance_to_ask_for(report)) {
    const std::string name = precision_name(*tolerance);
    text += cat(" To allow it:\n  HONE_PRECISION=", name, " (or --precision ", name, ')');
  }
  return text + '\n';
}

}  // namespace

std::string report_text(const Report& report, std::size_t rows) {
  std::string text = report.device + " (" + report.arch + "), " + report.problem + ", precision " +
                     precision_name(report.tolerance) + ": " + origin(report) + "\n";
  if (!report.reason.empty()) {
    text += wrapped(report.reason);
  }
  if (report.outcome == Outcome::untuned) {
    return text + "\nNothing was timed. A launch would run the baseline: " + report.baseline.flags +
           "\n";
  }
  if (!report.trials.empty()) {
    text += '\n' + to_table(report, rows);
  }
  if (report.trials.size() > rows) {
    text += "(--all shows every trial)\n";
  }
  return text + "\n" + outcome_text(report) + "\n" + guard_text(report) +
         "To pin the winner:\n  HONE_FLAGS=" + shell_word(report.pin()) + "\n" + offer_text(report);
}

std::string speedup_text(const Report& report) {
  return was_timed(report) ? fixed(report.speedup(), 2) + "x" : "-";
}

std::string time_text(const Trial& trial) {
  return trial.time_us ? fixed(*trial.time_us, *trial.time_us < 10 ? 2 : 1) + " us" : "-";
}

}  // namespace hone::cli
