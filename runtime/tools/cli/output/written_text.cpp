#include "tools/cli/output/written_text.hpp"

#include <set>

#include "tools/cli/text.hpp"

namespace hone::cli {

std::string written_text(const std::vector<WrittenWinner>& written) {
  std::string text;
  for (const WrittenWinner& winner : written) {
    text += on_one_line(cat(winner.kernel, " at ", winner.problem, ", ",
                            winner.guard.empty() ? "the general winner" : "while " + winner.guard));
    text += cat(":\n  ", on_one_line(winner.statement), "\n  ", on_one_line(winner.code), '\n');
    if (!winner.source.empty()) {
      text += cat("  ", on_one_line(winner.source),
                  winner.only_in_code.empty()
                      ? ""
                      : on_one_line(cat(" (without ", join(winner.only_in_code, " "), ')')),
                  '\n');
    }
  }
  return text +
         "\nRead each .txt first. Nothing checks a guard any more, and a launch that breaks one "
         "can give\nwrong results.\n";
}

std::string written_warnings(const std::vector<WrittenWinner>& written) {
  std::string text;
  std::set<std::string> seen;
  for (const WrittenWinner& winner : written) {
    for (const std::string& warning : winner.warnings) {
      if (seen.insert(warning).second) {
        text += cat("hone: warning: for nvcc's build: ", on_one_line(warning), '\n');
      }
    }
  }
  return text;
}

}  // namespace hone::cli
