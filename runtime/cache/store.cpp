#include "cache/store.hpp"

#include <unistd.h>

#include "hone/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

// A file is this line, the hash of its payload on a line, and the payload.
constexpr std::string_view magic = "hone cache 1\n";
constexpr std::string_view version_directory = "v1";
constexpr std::size_t hash_length = 32;

bool is_named_by_hone(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_not_of("0123456789abcdef"), name.size());
  return digits == hash_length &&
         (name.size() == digits || name.substr(digits).starts_with(".tmp-"));
}

}  // namespace

Store::Store(const std::vector<std::string>& directories, const Log& log) : log_(log) {
  for (const std::string& directory : directories) {
    roots_.push_back(fs::path(directory) / version_directory);
  }
}

std::optional<std::string> Store::read(std::string_view shelf, const std::string& key) const {
  for (const fs::path& root : roots_) {
    if (auto payload = read(root / shelf / key)) {
      return payload;
    }
  }
  return std::nullopt;
}

std::optional<std::string> Store::read(const fs::path& path) const {
  const auto data = read_file(path);
  if (!data) {
    return std::nullopt;
  }
  const std::size_t start = magic.size() + hash_length + 1;
  if (data->size() < start || !data->starts_with(magic) || (*data)[start - 1] != '\n' ||
      data->substr(magic.size(), hash_length) != hash_of(std::string_view(*data).substr(start))) {
    log_.warning(cat(path.string(), " is damaged, and is passed over"));
    return std::nullopt;
  }
  return data->substr(start);
}

void Store::write(std::string_view shelf, const std::string& key, std::string_view payload) const {
  try {
    make_private_directories(roots_.front() / shelf);
    replace_file(roots_.front() / shelf / key, cat(magic, hash_of(payload), '\n', payload));
  } catch (const Error& error) {
    if (!has_warned_.exchange(true)) {
      log_.warning(cat("choices will not be remembered: ", error.what(),
                       ". Set HONE_CACHE_DIR to a directory that can be written"));
    }
  }
}

std::vector<Store::File> Store::files(std::string_view shelf) const {
  std::vector<File> found;
  for (const fs::path& root : roots_) {
    std::error_code error;
    for (fs::directory_iterator entry(root / shelf, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      if (is_named_by_hone(entry->path().filename().string())) {
        found.push_back({entry->path(), &root != roots_.data()});
      }
    }
  }
  return found;
}

std::string Store::write_failure() const {
  try {
    make_private_directories(roots_.front());
    const fs::path probe = roots_.front() / cat("probe-", getpid());
    replace_file(probe, magic);
    unlink(probe.c_str());
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace hone
