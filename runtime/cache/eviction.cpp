#include "cache/eviction.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <tuple>

namespace hone {
namespace {

bool is_an_hour_old(const struct stat& status) {
  return std::time(nullptr) - status.st_mtime > 3600;
}

}  // namespace

std::uint64_t evict(const std::vector<std::vector<std::filesystem::path>>& lists,
                    std::uint64_t max_bytes) {
  struct Evictable {
    std::tuple<std::size_t, std::int64_t, std::int64_t> order;
    std::uint64_t bytes;
    const char* path;
  };
  std::vector<Evictable> candidates;
  std::uint64_t total = 0;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (const std::filesystem::path& path : lists[list]) {
      struct stat status {};
      if (stat(path.c_str(), &status) != 0) {
        continue;
      }
      if (!path.has_extension()) {
        candidates.push_back({{list, status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                              static_cast<std::uint64_t>(status.st_size),
                              path.c_str()});
        total += status.st_size;
      } else if (is_an_hour_old(status)) {
        unlink(path.c_str());
      }
    }
  }
  if (total > max_bytes) {
    std::ranges::sort(candidates, {}, &Evictable::order);
    for (auto next = candidates.begin(); total > max_bytes / 10 * 9; ++next) {
      unlink(next->path);
      total -= next->bytes;
    }
  }
  return total;
}

void note_use(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0 && is_an_hour_old(status)) {
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  }
}

}  // namespace hone
