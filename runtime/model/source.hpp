#pragma once

#include <string>
#include <vector>

namespace hone {

struct SourceFile {
  std::string path;  ///< for messages only
  std::string text;
};

/// A program's text with all of the user's headers, so that what is compiled is what was hashed.
struct Source {
  /// The main file first. Their #include lines name one another through header_name().
  std::vector<SourceFile> files;
  /// Headers that a macro may name, as pairs of that name and header_name().
  std::vector<std::pair<std::string, std::string>> aliases;
  /// The user's include directories that belong to a CUDA toolkit; NVRTC reads these itself.
  std::vector<std::string> toolkit_dirs;
  /// Of the texts alone, so that it is the same wherever the files lie.
  std::string hash;

  [[nodiscard]] const std::string& path() const { return files.front().path; }
};

[[nodiscard]] inline std::string header_name(std::size_t index) {
  return "hone-header-" + std::to_string(index);
}

/// What to make of a Source.
struct Recipe {
  std::string kernel;  ///< a C++ name; empty for none
  std::vector<std::string> options;
};

}  // namespace hone
