#include "cache/store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "cache/eviction.hpp"
#include "cache/trust.hpp"
#include "hone/error.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_kind = "hone cache ";
constexpr std::string_view version_directory = "v1";
constexpr std::size_t hash_length = 32;

bool is_named_by_hone(std::string_view name) {
  return is_key(name.substr(0, hash_length)) &&
         (name.size() == hash_length || name.substr(hash_length).starts_with(".tmp-"));
}

// It names the cache and not the file, so that each cache gets one warning.
std::string unreadable(const fs::path& root, int error) {
  const std::string cache = root.parent_path();
  if (error == EACCES) {
    return cat("this user cannot read the cache ", cache, "; its owner can run chmod -R a+rX");
  }
  return cat("cannot read the cache ", cache, ": ", std::generic_category().message(error),
             error == ENOTDIR ? "; HONE_CACHE_DIR takes directories" : "");
}

}  // namespace

std::string seal(std::string_view kind, std::string_view payload, int format) {
  return cat(kind, format, '\n', hash_of(payload), '\n', payload);
}

std::optional<std::string> unseal(std::string_view kind, std::string sealed) {
  const std::string_view data = sealed;
  for (int format = 1; format <= latest_format; ++format) {
    const std::string line = cat(kind, format, '\n');
    const std::size_t start = line.size() + hash_length + 1;
    if (data.size() >= start && data.starts_with(line) && data[start - 1] == '\n' &&
        data.substr(line.size(), hash_length) == hash_of(data.substr(start))) {
      return std::move(sealed.erase(0, start));
    }
  }
  return std::nullopt;
}

std::optional<double> format_of(std::string_view kind, std::string_view data) {
  return data.starts_with(kind)
             ? parse_real(trim(data.substr(kind.size(), data.find('\n') - kind.size())))
             : std::nullopt;
}

bool is_key(std::string_view name) {
  return name.size() == hash_length &&
         name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Store::Store(const std::vector<std::string>& directories, const Log& log,
             std::vector<std::string_view> shelves, std::uint64_t max_bytes)
    : log_(log), shelves_(std::move(shelves)), max_bytes_(max_bytes) {
  for (const std::string& directory : directories) {
    roots_.push_back(fs::path(directory) / version_directory);
  }
}

std::string Store::distrust(const fs::path& root, std::string_view shelf) const {
  const bool may_be_anothers = &root != roots_.data() && !is_in_a_public_place(root.parent_path());
  for (const fs::path& directory : {root.parent_path(), root, root / shelf}) {
    if (const std::string others = other_writers(directory, may_be_anothers); !others.empty()) {
      return cat("the cache directory ", directory.string(), " is refused, since ", others,
                 " and it holds code that will run");
    }
  }
  return {};
}

// Asked at each use, since a directory that was missing may have been made by anybody.
bool Store::trusts(const fs::path& root, std::string_view shelf) const {
  const std::string refusal = distrust(root, shelf);
  if (!refusal.empty()) {
    warn_once(refusal + ". Set HONE_CACHE_DIR to one of your own, with mode 700 or 755");
  }
  return refusal.empty();
}

void Store::warn_once(const std::string& message) const {
  std::unique_lock lock(mutex_);
  if (warnings_.insert(message).second) {
    lock.unlock();
    log_.warning(message);
  }
}

std::optional<std::string> Store::read(std::string_view shelf, const std::string& key) const {
  for (const fs::path& root : roots_) {
    const File file{root / shelf / key, &root != roots_.data()};
    if (auto payload = trusts(root, shelf) ? read(file) : std::nullopt) {
      if (!file.read_only) {
        note_use(file.path);
      }
      return payload;
    }
  }
  return std::nullopt;
}

std::optional<std::string> Store::read(const File& file) const {
  const fs::path& path = file.path;
  const fs::path root = path.parent_path().parent_path();
  const Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!opened) {
    // A first directory that cannot be made gets its warning from write().
    if (errno != ENOENT && (errno != ENOTDIR || file.read_only)) {
      warn_once(unreadable(root, errno));
    }
    return std::nullopt;
  }
  if (const std::string others = other_writers(opened, file.read_only); !others.empty()) {
    warn_once(cat(path.string(), " is passed over, since ", others));
    return std::nullopt;
  }
  auto data = read_file(opened);
  if (!data) {
    warn_once(unreadable(root, errno));
    return std::nullopt;
  }
  if (format_of(cache_kind, *data) > latest_format) {
    warn_once(cat(path.string(), " was written by a newer hone, and is passed over"));
    return std::nullopt;
  }
  auto payload = unseal(cache_kind, std::move(*data));
  if (!payload) {
    log_.warning(cat(path.string(), " is damaged, and is passed over"));
  }
  return payload;
}

bool Store::has_written(std::string_view shelf, const std::string& key) const {
  return is_file(roots_.front() / shelf / key);
}

void Store::write(std::string_view shelf, const std::string& key, std::string_view payload,
                  bool makes_room, int format) const {
  if (!trusts(roots_.front(), shelf)) {
    return;
  }
  try {
    make_private_directories(roots_.front() / shelf);
    const std::string data = seal(cache_kind, payload, format);
    replace_file(roots_.front() / shelf / key, data);
    if (makes_room) {
      make_room(data.size());
    }
  } catch (const Error& error) {
    if (!has_warned_.exchange(true)) {
      log_.warning(cat("choices will not be remembered: ", error.what(),
                       ". Set HONE_CACHE_DIR to a directory that can be written"));
    }
  }
}

void Store::make_room(std::uint64_t written) const {
  std::unique_lock lock(mutex_);
  if (written <= room_) {
    room_ -= written;
    return;
  }
  // Others may write too, so the count is never believed for more than a tenth of the limit.
  room_ = max_bytes_ / 10;
  lock.unlock();
  std::vector<std::vector<fs::path>> lists;
  for (const std::string_view shelf : shelves_) {
    std::vector<fs::path>& paths = lists.emplace_back();
    for (File& file : files(shelf)) {
      if (!file.read_only) {
        paths.push_back(std::move(file.path));
      }
    }
  }
  const std::uint64_t left = max_bytes_ - evict(lists, max_bytes_);
  lock.lock();
  room_ = std::min(room_, left);
}

std::string Store::list(const fs::path& root, std::string_view shelf,
                        std::vector<File>& found) const {
  std::error_code error;
  for (fs::directory_iterator entry(root / shelf, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    if (is_named_by_hone(entry->path().filename().string())) {
      found.push_back({entry->path(), &root != roots_.data()});
    }
  }
  return error && error.value() != ENOENT ? unreadable(root, error.value()) : "";
}

std::vector<Store::File> Store::files(std::string_view shelf) const {
  std::vector<File> found;
  for (const fs::path& root : roots_) {
    if (!trusts(root, shelf)) {
      continue;
    }
    if (const std::string failure = list(root, shelf, found); !failure.empty()) {
      warn_once(failure);
    }
  }
  return found;
}

Store::Removed Store::remove(std::string_view shelf, const std::optional<std::string>& key) const {
  Removed removed{.failure = distrust(roots_.front(), shelf)};
  std::vector<File> doomed;
  if (removed.failure.empty()) {
    removed.failure = list(roots_.front(), shelf, doomed);
  }
  for (const File& file : doomed) {
    if (key && file.path.filename() != *key) {
      continue;
    }
    struct stat status {};
    if (lstat(file.path.c_str(), &status) == 0 && unlink(file.path.c_str()) == 0) {
      removed.paths.push_back(file.path);
      removed.bytes += status.st_size;
    } else if (errno != ENOENT && removed.failure.empty()) {
      const std::string reason = system_error_text();
      removed.failure = cat("cannot remove ", file.path.string(), ": ", reason,
                            ". Do it as the cache's owner, or set HONE_CACHE_DIR to another");
    }
  }
  return removed;
}

std::string Store::read_failure() const {
  for (const fs::path& root : roots_) {
    std::vector<File> found;
    for (const std::string_view shelf : shelves_) {
      const std::string refusal = distrust(root, shelf);
      if (std::string failure = refusal.empty() ? list(root, shelf, found) : refusal;
          !failure.empty()) {
        return failure;
      }
    }
    for (const File& file : found) {
      if (!file.path.has_extension() &&
          faccessat(AT_FDCWD, file.path.c_str(), R_OK, AT_EACCESS) != 0 && errno != ENOENT) {
        return unreadable(root, errno);
      }
    }
  }
  return {};
}

std::string Store::write_failure() const {
  for (const std::string_view shelf : shelves_) {
    if (std::string refusal = distrust(roots_.front(), shelf); !refusal.empty()) {
      return refusal;
    }
  }
  try {
    make_private_directories(roots_.front());
    const fs::path probe = roots_.front() / cat("probe-", getpid());
    replace_file(probe, cache_kind);
    unlink(probe.c_str());
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace hone
