#include "tools/cli/output/progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace hone::cli {
namespace {

// One less than the terminal has, since writing to the last column may start a new line.
std::size_t usable_columns() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return (known ? size.ws_col : 80) - 1;
}

}  // namespace

ProgressBar::ProgressBar(std::string verb) : verb_(std::move(verb)) {}

ProgressBar::~ProgressBar() { draw(""); }

void ProgressBar::show(const Progress& progress) {
  if (isatty(STDERR_FILENO) != 0) {
    const bool finished = progress.done >= progress.total;
    draw(finished ? "" : progress_line(verb_, progress, usable_columns()));
  }
}

// The cursor goes back to the margin, so that a log line replaces the bar and does not follow it.
void ProgressBar::draw(const std::string& line) {
  if (drawn_ > 0 || !line.empty()) {
    std::cerr << line + std::string(drawn_ - std::min(drawn_, line.size()), ' ') + '\r';
    drawn_ = line.size();
  }
}

std::string progress_line(const std::string& verb, const Progress& progress, std::size_t columns) {
  constexpr std::size_t cells = 20;
  const std::size_t full =
      cells * std::min(progress.done, progress.total) / std::max<std::size_t>(progress.total, 1);
  const std::string line = verb + " [" + std::string(full, '#') + std::string(cells - full, '.') +
                           "] " + std::to_string(progress.done) + "/" +
                           std::to_string(progress.total) + " variants";
  return line.substr(0, columns);
}

}  // namespace hone::cli
