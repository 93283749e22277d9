#include "support/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

struct Destination {
  fs::path path;
  std::optional<int> descriptor;
  std::optional<struct stat> old;
};

[[noreturn]] void refuse_output(const std::string& path, const std::string& reason) {
  throw Error(cat("cannot write ", path, ": ", reason));
}

fs::path directory_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// Unlike canonical(), it follows a link to a file that is not there yet, and stops at a descriptor.
Destination follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  const fs::path descriptors = fs::canonical("/proc/self/fd", error);
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    if (const auto number = parse_integer(path.filename().string());
        number && fs::canonical(directory_of(path), error) == descriptors) {
      return {path, static_cast<int>(*number)};
    }
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return {path};
}

bool is_allowed(const fs::path& path, int access) {
  return faccessat(AT_FDCWD, path.c_str(), access, AT_EACCESS) == 0;
}

void check_kind(const std::string& path, const FileKind& kind) {
  const std::optional<std::string> start = read_start(path);
  if (!start) {
    refuse_output(path, cat("it cannot be read to see what it is (", system_error_text(),
                            "). Give another name, or remove it first"));
  }
  if (!start->empty() && !kind.matches(*start)) {
    refuse_output(
        path, cat("it exists, and is not ", kind.name, ". Give another name, or remove it first"));
  }
}

void check_directory(const std::string& path, const fs::path& directory) {
  if (!is_allowed(directory, W_OK | X_OK)) {
    const char* advice = errno == ENOENT ? ". Make the directory " : ". It takes a new file in ";
    const std::string reason = system_error_text();
    refuse_output(path, cat(reason, advice, directory.string(), ", or give another name"));
  }
}

Destination examine_output(const std::string& path, const FileKind& kind) {
  if (path.empty()) {
    throw Error("the name of the file to write is empty");
  }
  // The kernel follows the links first, since it refuses those that others planted in /tmp.
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) {
    refuse_output(path, system_error_text());
  }
  Destination destination = follow_links(path);
  if (destination.descriptor) {
    if ((fcntl(*destination.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
      refuse_output(path, "it is open only for reading");
    }
    return destination;
  }
  if (exists) {
    destination.old = status;
    if (!S_ISREG(status.st_mode) && !S_ISCHR(status.st_mode) && !S_ISFIFO(status.st_mode)) {
      refuse_output(path, cat("it is ", S_ISDIR(status.st_mode) ? "a directory" : "no plain file",
                              ". Give a file's name"));
    }
    if (S_ISREG(status.st_mode)) {
      check_kind(path, kind);
    }
    // A rename would not ask.
    if (!is_allowed(path, W_OK)) {
      refuse_output(path, system_error_text() + ". Give another name, or make it writable");
    }
  }
  if (!exists || S_ISREG(status.st_mode)) {
    check_directory(path, directory_of(destination.path));
  }
  return destination;
}

bool inherit_access(int file, const struct stat& old) {
  // Only root may keep another's as the owner. What one group was allowed must not go to another.
  const bool has_group = fchown(file, old.st_uid, old.st_gid) == 0 ||
                         fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t others = old.st_mode & S_IRWXO;
  const mode_t group = has_group ? old.st_mode & S_IRWXG : others << 3U;
  // A file system with no modes, such as FAT, refuses.
  return fchmod(file, (old.st_mode & S_IRWXU) | group | others) == 0 || errno == EPERM;
}

}  // namespace

OutputFile::OutputFile(std::string path, FileKind kind)
    : path_(std::move(path)), kind_(std::move(kind)) {
  (void)examine_output(path_, kind_);
}

void OutputFile::write(std::string_view data) const {
  // Something else may have taken the name while the work went on.
  const Destination to = examine_output(path_, kind_);
  if (to.descriptor || (to.old && !S_ISREG(to.old->st_mode))) {
    // To open a descriptor's file anew would lose its place, and the shell's >>.
    const Descriptor stream(to.descriptor ? fcntl(*to.descriptor, F_DUPFD_CLOEXEC, 0)
                                          : open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (!stream || !write_all(stream, data)) {
      refuse_output(path_, system_error_text());
    }
    return;
  }
  // A network file system may tell of a full disk only at the sync.
  replace_file(to.path, data, to.old ? 0600 : 0666, [&](int file) {
    return (!to.old || inherit_access(file, *to.old)) && fsync(file) == 0;
  });
}

std::optional<int> descriptor_named(const std::string& path) {
  return follow_links(path).descriptor;
}

}  // namespace hone
