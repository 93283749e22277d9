#pragma once

#include <string>

#include "inspect/winners/source_build.hpp"

namespace hone {

/// The names of a winner's files.
struct WinnerFiles {
  explicit WinnerFiles(const StoredWinner& winner)
      : statement(winner.stem + ".txt"),
        // Plain `nvcc -cubin` on the source would overwrite a shorter name.
        code(winner.stem + (winner.variant.build.is_ptx ? ".tuned.ptx" : ".tuned.cubin")),
        source(winner.stem + ".cu") {}

  std::string statement;
  std::string code;
  std::string source;
};

/// All that a caller must respect, in words. `general` is the general winner of the same choice.
[[nodiscard]] std::string statement_of(const StoredWinner& winner, const SourceBuild& build,
                                       const StoredWinner& general);

}  // namespace hone
