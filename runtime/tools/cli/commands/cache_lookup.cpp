#include "tools/cli/commands/cache_lookup.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "hone/error.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

// A set, since the writable cache and a read-only one may hold the same choice.
std::set<std::string> ids_of(const std::vector<CacheEntry>& entries,
                             std::size_t length = std::string::npos) {
  std::set<std::string> ids;
  for (const CacheEntry& entry : entries) {
    ids.insert(entry.id.substr(0, length));
  }
  return ids;
}

}  // namespace

std::size_t id_length(const std::vector<CacheEntry>& entries) {
  const std::size_t distinct = ids_of(entries).size();
  std::size_t length = 8;
  while (ids_of(entries, length).size() < distinct) {
    ++length;
  }
  return length;
}

std::vector<CacheEntry> look_up(const std::vector<CacheEntry>& entries, const std::string& word) {
  // Names come first, because one such as "add" could also start an id.
  std::vector<CacheEntry> found;
  std::ranges::copy_if(entries, std::back_inserter(found),
                       [&](const CacheEntry& entry) { return entry.report.kernel == word; });
  if (!found.empty()) {
    return found;
  }
  std::ranges::copy_if(entries, std::back_inserter(found), [&](const CacheEntry& entry) {
    return !word.empty() && entry.id.starts_with(word);
  });
  if (found.empty()) {
    throw Error("the cache has no choice with the id or kernel '" + word +
                "'; 'hone cache list' shows what it has");
  }
  if (const auto ids = ids_of(found, id_length(found)); ids.size() > 1) {
    throw Error("'" + word + "' starts several ids: " + listed({ids.begin(), ids.end()}));
  }
  return found;
}

}  // namespace hone::cli
