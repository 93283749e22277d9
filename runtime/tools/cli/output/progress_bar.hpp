#pragma once

#include <cstddef>
#include <string>

#include "hone/settings.hpp"

namespace hone::cli {

/// One line on stderr if that is a terminal, and nothing otherwise. It leaves no trace.
class ProgressBar {
 public:
  /// `verb` is such as "tuning".
  explicit ProgressBar(std::string verb);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  void draw(const std::string& line);

  std::string verb_;
  std::size_t drawn_ = 0;  // columns
};

/// At most `columns` wide.
[[nodiscard]] std::string progress_line(const std::string& verb, const Progress& progress,
                                        std::size_t columns);

}  // namespace hone::cli
