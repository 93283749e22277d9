#include "cache/cache.hpp"

#include <algorithm>
#include <set>

#include "model/codec_fields.hpp"

namespace hone {
namespace {

template <class Record>
constexpr std::string_view shelf = "choices";
template <>
constexpr std::string_view shelf<Build> = "builds";
template <>
constexpr std::string_view shelf<Signature> = "signatures";
template <>
constexpr std::string_view shelf<Untuned> = "untuned";
template <>
constexpr std::string_view shelf<ProgramUsage> = "programs";
template <>
constexpr std::string_view shelf<SearchRecord> = "searches";
template <>
constexpr std::string_view shelf<NvccUnit> = "units";

int format_of_record(const auto& /*record*/) { return 1; }
int format_of_record(const Choice& choice) { return format_for(choice); }
int format_of_record(const Untuned& untuned) { return format_for(untuned.choice); }

std::uint64_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = file_size(path, error);
  return error ? 0 : size;
}

}  // namespace

CacheEntry entry_of(std::string id, const Store::File& file, std::uint64_t bytes,
                    const Choice& choice) {
  return {std::move(id), file.path,      file.read_only,
          bytes,         choice.created, with_trials(choice.report, choice.packed_trials)};
}

void sort_newest_first(std::vector<CacheEntry>& entries) {
  std::ranges::sort(entries, std::greater<>(),
                    [](const CacheEntry& entry) { return std::tie(entry.created, entry.id); });
}

// A lost build costs a compile and a lost choice a tuning. Choices are found through signatures.
Cache::Cache(const std::vector<std::string>& directories, const Log& log, std::uint64_t max_bytes)
    : store_(directories, log,
             {shelf<Build>, shelf<SearchRecord>, shelf<Untuned>, shelf<ProgramUsage>, shelf<Choice>,
              shelf<Signature>, shelf<NvccUnit>},
             max_bytes),
      log_(log) {}

template <class Record>
std::optional<Record> Cache::parse(const std::optional<std::string>& payload) const {
  try {
    return payload ? std::optional(decode<Record>(*payload)) : std::nullopt;
  } catch (const Error& error) {
    log_.warning(cat("a file in the cache is passed over: ", error.what()));
    return std::nullopt;
  }
}

template <class Record>
std::optional<Record> Cache::find(const std::string& key) const {
  return parse<Record>(store_.read(shelf<Record>, key));
}

template <class Record>
void Cache::keep(const std::string& key, const Record& record) const {
  // A program writes its usage as it exits, and must not wait for the cache's files to be counted.
  store_.write(shelf<Record>, key, encode(record), !std::same_as<Record, ProgramUsage>,
               format_of_record(record));
}

template <class Record>
bool Cache::has_kept(const std::string& key) const {
  return store_.has_written(shelf<Record>, key);
}

template <class Record>
void Cache::each(const std::function<void(const Store::File&, const Record&)>& visit) const {
  std::set<std::string> seen;
  for (const Store::File& file : store_.files(shelf<Record>)) {
    if (file.path.has_extension() || seen.contains(file.path.filename())) {
      continue;
    }
    if (const auto record = parse<Record>(store_.read(file))) {
      seen.insert(file.path.filename());
      visit(file, *record);
    }
  }
}

#define HONE_RECORD(Record)                                             \
  template std::optional<Record> Cache::find(const std::string&) const; \
  template void Cache::keep(const std::string&, const Record&) const;   \
  template bool Cache::has_kept<Record>(const std::string&) const;      \
  template void Cache::each(const std::function<void(const Store::File&, const Record&)>&) const

HONE_RECORD(Choice);
HONE_RECORD(Untuned);
HONE_RECORD(Build);
HONE_RECORD(Signature);
HONE_RECORD(ProgramUsage);
HONE_RECORD(SearchRecord);
HONE_RECORD(NvccUnit);

std::vector<CacheEntry> Cache::entries() const {
  std::vector<CacheEntry> found;
  each<Choice>([&](const Store::File& file, const Choice& choice) {
    found.push_back(entry_of(file.path.filename(), file, size_of(file.path), choice));
  });
  sort_newest_first(found);
  return found;
}

std::vector<CacheEntry> Cache::untuned_entries() const {
  std::vector<CacheEntry> found;
  each<Untuned>([&](const Store::File& file, const Untuned& untuned) {
    found.push_back(entry_of(file.path.filename(), file, size_of(file.path), untuned.choice));
  });
  sort_newest_first(found);
  return found;
}

Cleared Cache::remove(std::initializer_list<std::string_view> shelves,
                      const std::optional<std::string>& key) const {
  Cleared cleared;
  std::string failure;
  for (const std::string_view name : shelves) {
    const Store::Removed removed = store_.remove(name, key);
    const std::size_t whole = std::ranges::count_if(
        removed.paths, [](const std::filesystem::path& path) { return !path.has_extension(); });
    cleared.choices += name == shelf<Choice> ? whole : 0;
    cleared.untuned += name == shelf<Untuned> ? whole : 0;
    cleared.bytes += removed.bytes;
    failure = failure.empty() ? removed.failure : failure;
  }
  if (!failure.empty()) {
    throw Error(cleared.choices == 0
                    ? failure
                    : cat("removed ", counted(cleared.choices, "choice"), ", but ", failure));
  }
  return cleared;
}

bool Cache::remove_choice(const std::string& key) const {
  const Cleared cleared = remove({shelf<Choice>, shelf<Untuned>, shelf<SearchRecord>}, key);
  return cleared.choices + cleared.untuned > 0;
}

Cleared Cache::clear() const {
  return remove({shelf<Choice>, shelf<Untuned>, shelf<Build>, shelf<Signature>, shelf<SearchRecord>,
                 shelf<ProgramUsage>},
                std::nullopt);
}

}  // namespace hone
