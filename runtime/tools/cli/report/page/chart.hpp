#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/page/scale.hpp"
#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

struct Mark {
  double x = 0;
  std::optional<double> y;  ///< none for a rejected trial, which is a cross below the others
  const Trial* trial = nullptr;
};

struct Chart {
  std::string title;
  std::string x_title;
  std::string y_title;
  Scale x;
  Scale y;
  std::vector<Mark> marks;
  std::optional<double> limit;  ///< a line at this x
  std::string limit_label;
  std::string caption;
};

/// A scatter plot. Past `most_marks`, those that lie close together are drawn as one.
[[nodiscard]] Html draw(const Chart& chart, const Record& record, std::size_t most_marks);

/// The shape that a role has in every chart, for a legend.
[[nodiscard]] Html symbol(Role role);

}  // namespace hone::cli::reporting
