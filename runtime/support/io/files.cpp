#include "support/io/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "hone/error.hpp"
#include "support/io/descriptor.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// A rename over a file makes ext4 write the new one out at once, in line behind all that the
// application has written. Not every file system can exchange.
bool move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  return is_file(to) &&
                 renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0
             ? unlink(from.c_str()) == 0 || errno == ENOENT
             : rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace

std::string system_error_text() { return std::generic_category().message(errno); }

std::optional<std::string> read_file(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? read_file(file) : std::nullopt;
}

std::optional<std::string> read_file(const Descriptor& file) {
  constexpr std::size_t most = std::size_t{1} << 30;
  struct stat status {};
  // Only a guess: a pipe or a file of /proc gives no size.
  const std::size_t stated = fstat(file.get(), &status) == 0 ? status.st_size : 0;
  std::string data(stated <= most ? stated + 4096 : 0, '\0');
  for (std::size_t size = 0; std::max(size, stated) <= most;) {
    if (size == data.size()) {
      data.resize(std::min(2 * size, most + 1));
    }
    const ssize_t got = read(file.get(), data.data() + size, data.size() - size);
    if (got < 0 && errno != EINTR) {
      return std::nullopt;
    }
    if (got == 0) {
      data.resize(size);
      return data;
    }
    size += got > 0 ? got : 0;
  }
  errno = EFBIG;
  return std::nullopt;
}

std::optional<std::string> read_start(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string start(std::size_t{1} << 16, '\0');
  const ssize_t got = file ? read(file.get(), start.data(), start.size()) : -1;
  return got < 0 ? std::nullopt : std::optional(start.substr(0, got));
}

bool write_all(const Descriptor& file, std::string_view data) {
  while (!data.empty()) {
    const ssize_t written = write(file.get(), data.data(), data.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    data.remove_prefix(written > 0 ? written : 0);
  }
  return true;
}

void replace_file(const std::filesystem::path& path, std::string_view data, mode_t mode,
                  const std::function<bool(int)>& finish) {
  // The name must stay within NAME_MAX. mkostemp would not let the umask decide the mode.
  const std::filesystem::path temporary =
      path.parent_path() /
      cat(path.filename().string().substr(0, 200), ".tmp-", getpid(), '-', std::random_device()());
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  // The cache needs no fsync: it has checksums, and a file lost in a power cut only costs time.
  if (file && write_all(file, data) && (!finish || finish(file.get())) &&
      move_over(temporary, path)) {
    return;
  }
  const std::string reason = system_error_text();
  if (file) {
    unlink(temporary.c_str());
  }
  throw Error(cat("cannot write ", path.string(), ": ", reason));
}

void make_private_directories(const std::filesystem::path& path) {
  std::filesystem::path partial;
  for (const auto& part : path) {
    partial /= part;
    std::error_code ignored;
    if (!is_directory(partial, ignored) && mkdir(partial.c_str(), 0700) != 0 && errno != EEXIST) {
      const std::string reason = system_error_text();
      throw Error(cat("cannot make ", partial.string(), ": ", reason));
    }
  }
}

std::vector<std::string> find_paths(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  return paths;
}

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

}  // namespace hone
