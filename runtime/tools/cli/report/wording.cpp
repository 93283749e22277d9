#include "tools/cli/report/wording.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "tools/cli/output/precision.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

std::string outcome_sentence(const Record& record) {
  const Report& report = record.report;
  if (report.outcome == Outcome::untuned) {
    return cat("This kernel was not tuned, so the baseline runs", report.reason.empty() ? "" : ": ",
               report.reason, '.');
  }
  if (!has_speedup(record)) {
    return report.outcome == Outcome::pinned
               ? "The pins left nothing to choose, so nothing was timed or checked."
               : "This choice has no times for the winner and the baseline to compare.";
  }
  if (report.winner.flags == report.baseline.flags) {
    return cat(
        "The baseline wins, at ", duration_text(report.baseline.time_us),
        holds_variants_back(report) ? ": no variant that keeps its results is measurably faster."
        : std::ranges::count_if(report.trials, is_timed) > 1 ? ": no variant is measurably faster."
                                                             : ": no other variant was timed.");
  }
  const std::optional<double>& error = report.winner.error;
  return cat("The winner takes ", duration_text(report.winner.time_us), " against the baseline's ",
             duration_text(report.baseline.time_us), ", a speed-up of ",
             factor_text(report.speedup()), ". ",
             !error ? "Its error was not measured."
             : *error == 0
                 ? "Its output equals the baseline's."
                 : cat("Its output is within ", scientific(*error), " of the baseline's."));
}

std::string tally(const std::vector<Trial>& trials) {
  std::vector<std::string> parts;
  const auto add = [&](std::ptrdiff_t count, const char* one, const char* many) {
    if (count > 0) {
      parts.push_back(cat(count, ' ', count == 1 ? one : many));
    }
  };
  add(std::ranges::count_if(trials, is_timed), "was timed", "were timed");
  add(std::ranges::count_if(trials, needs_tolerance), "more was timed but needs a tolerance",
      "more were timed but need a tolerance");
  add(std::ranges::count(trials, Status::duplicate, &Trial::status), "had another's machine code",
      "had another's machine code");
  add(std::ranges::count_if(trials, is_rejected), "was rejected", "were rejected");
  return parts.empty() || trials.size() < 2
             ? ""
             : cat("Of ", trials.size(), " variants, ", listed(parts), '.');
}

std::string faster_than_winner(const Record& record) {
  if (!has_speedup(record)) {
    return "";
  }
  const double winner = *record.report.winner.time_us;
  double fastest = winner;
  std::size_t count = 0;
  for (const Trial& trial : record.report.trials) {
    if (is_timed(trial) && *trial.time_us < winner * 0.999) {
      fastest = std::min(fastest, *trial.time_us);
      ++count;
    }
  }
  return count == 0 ? ""
                    : cat(counted(count, "variant"), " measured ", count == 1 ? "" : "up to ",
                          fixed(100 * (winner / fastest - 1), 1),
                          "% faster; hone keeps a change only where it clearly pays in a race.");
}

}  // namespace

std::string duration_text(std::optional<double> time_us) {
  if (!time_us) {
    return missing;
  }
  const int unit = *time_us >= 1e6 ? 2 : *time_us >= 1e3 ? 1 : 0;
  constexpr std::array sizes{1.0, 1e3, 1e6};
  constexpr std::array names{"\u00a0µs", "\u00a0ms", "\u00a0s"};
  const double value = *time_us / sizes[unit];
  return fixed(value, value >= 100 ? 1 : value >= 10 || unit == 0 ? 2 : 3) + names[unit];
}

std::string factor_text(double factor) { return fixed(factor, factor < 0.1 ? 3 : 2) + "×"; }

std::string gain_text(const Record& record, const Trial& trial) {
  const std::optional<double>& baseline = record.report.baseline.time_us;
  return baseline && trial.time_us ? factor_text(*baseline / *trial.time_us) : missing;
}

std::string error_text(const Trial& trial) {
  return trial.error ? scientific(*trial.error) : missing;
}

std::string precision_of(const Record& record) {
  return record.inspected ? missing : precision_name(record.report.tolerance);
}

std::string gpu_text(const Record& record) {
  const Report& report = record.report;
  return report.device.empty() || report.arch.empty() ? report.device + report.arch
                                                      : cat(report.device, " (", report.arch, ')');
}

std::string date_text(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  std::array<char, 40> text{};
  if (seconds == 0 || gmtime_r(&time, &parts) == nullptr) {
    return "";
  }
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", &parts)};
}

const char* status_text(Status status) {
  constexpr std::array texts{"timed",        "not timed",       "same code",
                             "wrong output", "did not compile", "cannot launch",
                             "crashed",      "timed out",       "needs a tolerance"};
  return texts.at(static_cast<int>(status));
}

std::string shortened(const std::string& text, std::size_t bytes) {
  if (text.size() <= bytes) {
    return text;
  }
  while (bytes > 0 && static_cast<unsigned char>(text[bytes]) >> 6U == 2) {
    --bytes;
  }
  return text.substr(0, bytes) + "…";
}

std::string pin_line(const Report& report) {
  const std::string pin = report.pin();
  if (readable(pin) == pin) {
    return "HONE_FLAGS=" + shell_word(pin);
  }
  // The page cannot hold these bytes, so the shell has to make them.
  std::string line = "HONE_FLAGS=$'";
  for (const char c : pin) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte >= ' ' && byte < 0x7f && c != '\'' && c != '\\';
    line += is_plain ? cat(c) : cat('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return line + '\'';
}

std::string offer_sentence(const Record& record) {
  const Report& report = record.report;
  const std::optional<double> speedup = speedup_with_tolerance(report);
  if (!speedup) {
    return "";
  }
  const Trial& offer = *report.with_tolerance;
  const std::optional<double> tolerance = tolerance_to_ask_for(report);
  return cat("A tolerance would give ", factor_text(*speedup), ": ", duration_text(offer.time_us),
             offer.error ? ", with error " + error_text(offer) : "", '.',
             tolerance ? cat(" HONE_PRECISION=", precision_name(*tolerance), " allows it.") : "");
}

std::vector<std::string> summary(const Record& record) {
  const Report& report = record.report;
  if (record.inspected) {
    const Resources& needs = report.baseline.resources;
    return {cat("The baseline uses ", counted(needs.registers, "register"), ", spills ",
                needs.spill_bytes == 0 ? "nothing" : counted(needs.spill_bytes, "byte"),
                " and reaches ", percent(report.baseline.occupancy), " occupancy in blocks of ",
                report.baseline.block.x, '.'),
            cat("The flags give ", counted(report.trials.size(), "distinct machine code"), '.'),
            "Nothing was timed: only a tuning on the GPU can tell which is faster."};
  }
  std::vector<std::string> sentences{outcome_sentence(record), tally(report.trials),
                                     faster_than_winner(record), offer_sentence(record)};
  if (has_winner(record) && !report.reason.empty()) {
    sentences.push_back(cat("Note that ", report.reason, '.'));
  }
  std::erase(sentences, "");
  return sentences;
}

}  // namespace hone::cli::reporting
