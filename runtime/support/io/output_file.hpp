#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hone {

/// A kind of file that hone writes for the user.
struct FileKind {
  std::string name;  ///< such as "a file of 'hone cache export'"
  /// Is given the start of a file.
  std::function<bool(std::string_view)> matches;
};

/// A file that the user named for hone to write. It takes the place of nothing but an empty file or
/// one of its kind, and does so whole or not at all. A link is followed and stays, and a device, a
/// pipe or an open descriptor such as /dev/stdout is written as it is.
class OutputFile {
 public:
  /// Throws Error where write() is bound to, so make it before the work. It changes nothing.
  OutputFile(std::string path, FileKind kind);

  /// Throws Error.
  void write(std::string_view data) const;

 private:
  std::string path_;
  FileKind kind_;
};

/// The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
[[nodiscard]] std::optional<int> descriptor_named(const std::string& path);

}  // namespace hone
