#pragma once

#include <string>
#include <vector>

#include "model/source.hpp"

namespace hone {

/// The text that NVRTC gets: the user's files as they are, within a main file of hone's.
struct Unit {
  std::string main;
  std::vector<std::string> header_names;
  std::vector<std::string> header_texts;
  std::string kernel;  ///< the name to ask for, which is the wrapper's if there is one
};

/// Throws CompileError for a source that cannot be wrapped.
[[nodiscard]] Unit compose(const Source& source, const Recipe& recipe);

[[nodiscard]] std::string compose_main(const Recipe& recipe);

}  // namespace hone
