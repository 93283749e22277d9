#pragma once

#include <string>
#include <vector>

#include "inspect/winners/stored_winner.hpp"

namespace hone {

/// As much of a winner as nvcc can make from the user's source.
struct SourceBuild {
  std::string obstacle;  ///< why it can make none; then only `left_out` is set
  std::string text;      ///< of a file that includes the source
  std::string kernel;    ///< what to launch in that
  std::vector<std::string> flags;
  std::vector<std::string> left_out;  ///< the winner's flags that rewrite its PTX
  std::vector<std::string> warnings;
};

/// It reads the source, to see whether that is still what was tuned.
[[nodiscard]] SourceBuild source_build_of(const StoredWinner& winner,
                                          const std::vector<std::string>& include_dirs);

}  // namespace hone
