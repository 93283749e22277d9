#pragma once

#include <filesystem>
#include <string>

namespace hone {

/// A path in the temporary directory that nobody can guess. Nothing is made there.
[[nodiscard]] std::string fresh_scratch_path();

/// Removes a directory with all in it, if there is one.
void remove_scratch(const std::filesystem::path& path);

/// A directory for this user alone, which is removed with this.
class Scratch {
 public:
  /// An empty path means a fresh one. Throws Error, also if there is something at the path.
  explicit Scratch(const std::string& path);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { remove_scratch(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace hone
