#include "tools/cli/report/inputs.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include "hone/error.hpp"
#include "support/text.hpp"
#include "tools/cli/commands/cache_lookup.hpp"
#include "tools/cli/formats/input.hpp"
#include "tools/cli/report/json_input.hpp"
#include "tools/cli/setup.hpp"

namespace hone::cli::reporting {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_input = std::size_t{1} << 30U;

std::vector<Record> records_of(std::vector<CacheEntry> entries, const std::string& origin) {
  std::vector<Record> records;
  records.reserve(entries.size());
  for (CacheEntry& entry : entries) {
    records.push_back(record_of(std::move(entry), origin));
  }
  return records;
}

std::vector<Record> read_records(const std::string& bytes, const std::string& origin) {
  if (!bytes.starts_with("hone export ")) {
    return read_json_records(bytes, origin);
  }
  if (std::error_code ignored; !fs::is_regular_file(origin, ignored)) {
    throw Error(cat(origin, " holds an export, which must be given as a file and not as a pipe"));
  }
  return records_of(entries_in_export(origin), origin);
}

/// The variable beats the setting, so it has to go while a Service for another cache is made.
class WithoutCacheVariable {
 public:
  WithoutCacheVariable() {
    if (const char* value = std::getenv(name); value != nullptr) {
      saved_ = value;
      unsetenv(name);
    }
  }
  WithoutCacheVariable(const WithoutCacheVariable&) = delete;
  WithoutCacheVariable& operator=(const WithoutCacheVariable&) = delete;
  ~WithoutCacheVariable() {
    if (saved_) {
      setenv(name, saved_->c_str(), 1);
    }
  }

 private:
  static constexpr const char* name = "HONE_CACHE_DIR";
  std::optional<std::string> saved_;
};

std::vector<Record> read_directory(const std::string& directory) {
  Settings settings = default_settings();
  // Only a read-only layer may be another user's. Nothing makes or writes the first.
  settings.cache_dirs = {directory + "/unused", directory};
  const WithoutCacheVariable scope;
  std::vector<CacheEntry> entries = open_service(std::move(settings)).cache_entries();
  if (entries.empty()) {
    throw Error(cat(directory, " holds no choices that can be read; a cache directory is one that ",
                    "HONE_CACHE_DIR could name"));
  }
  return records_of(std::move(entries), directory);
}

std::vector<Record> read_path(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    return read_directory(path);
  }
  return read_records(within(path, [&] { return read_bytes(path, largest_input); }), path);
}

class Reader {
 public:
  std::vector<Record> read(const std::string& word) {
    if (word == "-") {
      return read_records(within("stdin", [] { return read_bytes(stdin, largest_input); }),
                          "stdin");
    }
    std::error_code ignored;
    const bool exists = fs::exists(word, ignored);
    // The program "nbody" often lies beside the user who asks for the kernel "nbody".
    const bool is_path = word.find_first_of("./") < word.find('<');
    if (is_path || (exists && !has_kernel(word))) {
      return read_path(word);
    }
    return records_of(look_up(own_entries(), word), "");
  }

 private:
  bool has_kernel(const std::string& name) {
    return std::ranges::any_of(
        own_entries(), [&](const CacheEntry& entry) { return entry.report.kernel == name; });
  }

  const std::vector<CacheEntry>& own_entries() {
    if (!entries_) {
      entries_ = open_service().cache_entries();
    }
    return *entries_;
  }

  std::optional<std::vector<CacheEntry>> entries_;
};

}  // namespace

std::vector<Record> gather(const std::vector<std::string>& words) {
  if (words.empty()) {
    return records_of(open_service().cache_entries(), "");
  }
  Reader reader;
  std::vector<Record> records;
  std::set<std::string> words_seen;
  std::set<std::string> choices_seen;
  for (const std::string& word : words) {
    if (!words_seen.insert(word).second) {
      continue;
    }
    for (Record& record : reader.read(word)) {
      // Two machines with one model of GPU give their choices the same id.
      const std::string choice =
          cat(record.id, ' ', record.created, ' ', record.report.winner.flags, ' ',
              fixed(record.report.winner.time_us.value_or(0), 6));
      if (record.id.empty() || choices_seen.insert(choice).second) {
        records.push_back(std::move(record));
      }
    }
  }
  return records;
}

}  // namespace hone::cli::reporting
