#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/cli/report/comparisons.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/record.hpp"

// The parts of the page. One with nothing to show is empty.
namespace hone::cli::reporting {

/// How much of one record the page has room for.
struct Room {
  std::size_t rows = 0;      ///< of the ranking
  std::size_t marks = 0;     ///< in a chart
  std::size_t groups = 0;    ///< of rejections
  std::size_t examples = 0;  ///< in each of those
};

/// Each flag as code; a phrase for none.
[[nodiscard]] Html flags_html(const std::vector<std::string>& words);

[[nodiscard]] Html ranking_section(const Record& record, const Room& room);
[[nodiscard]] Html tolerance_section(const Record& record, const Room& room);
[[nodiscard]] Html axes_section(const Record& record);
[[nodiscard]] Html charts_section(const Record& record, const Room& room);
[[nodiscard]] Html rejections_section(const Record& record, const Room& room);

/// All of the above, under a summary. Its anchor is "t" and `place`.
[[nodiscard]] Html record_article(const Record& record, std::size_t place, const Room& room);

/// What `hone stats` shows of it.
[[nodiscard]] Html program_article(const ProgramStats& program, bool all);

[[nodiscard]] Html comparison_article(const std::vector<Record>& records,
                                      const Comparison& comparison);

}  // namespace hone::cli::reporting
