#pragma once

#include <string>
#include <vector>

#include "model/source.hpp"
#include "source/std_headers/standard_headers.hpp"

namespace hone {

/// The text that a compiler gets: the user's files as they are, within a main file of hone's.
struct Unit {
  /// The main file, in three parts: hone's declarations, the user's source, and the wrapper.
  std::string prologue;
  std::string body;
  std::string epilogue;
  std::vector<SourceFile> own_files;    ///< the user's, under names of hone's
  std::vector<SourceFile> named_files;  ///< under the names that an #include gives
  std::string kernel;  ///< the name to ask for, which is the wrapper's if there is one
};

/// What a unit has beside the user's files.
struct Extras {
  StandardHeaders standard;
  /// -D options that only the user's own files are to see.
  std::vector<std::string> private_defines;
};

/// A -D option as a #define.
[[nodiscard]] std::string define_directive(const std::string& option);

/// Whether it is a -D that configures no library, and whose value the source leaves as it is.
[[nodiscard]] bool can_be_private(const std::string& option, const Source& source);

/// Throws CompileError for a source that cannot be wrapped.
[[nodiscard]] Unit compose(const Source& source, const Recipe& recipe, const Extras& extras);

[[nodiscard]] std::string compose_main(const Recipe& recipe);

}  // namespace hone
