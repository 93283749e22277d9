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

Material read_cache(const Service& service, const std::string& origin) {
  return {records_of(service.cache_entries(), origin), service.stats()};
}

Material read_directory(const std::string& directory) {
  Settings settings = default_settings();
  // Only a read-only layer may be another user's. Nothing makes or writes the first.
  settings.cache_dirs = {directory + "/unused", directory};
  const WithoutCacheVariable scope;
  Material material = read_cache(open_service(std::move(settings)), directory);
  if (material.records.empty() && material.programs.empty()) {
    throw Error(cat(directory, " holds no choices that can be read; a cache directory is one that ",
                    "HONE_CACHE_DIR could name"));
  }
  return material;
}

Material read_path(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    return read_directory(path);
  }
  return {read_records(within(path, [&] { return read_bytes(path, largest_input); }), path)};
}

class Reader {
 public:
  Material read(const std::string& word) {
    if (word == "-") {
      return {
          read_records(within("stdin", [] { return read_bytes(stdin, largest_input); }), "stdin")};
    }
    std::error_code ignored;
    const bool exists = fs::exists(word, ignored);
    // The program "nbody" often lies beside the user who asks for the kernel "nbody".
    const bool is_path = word.find_first_of("./") < word.find('<');
    if (is_path || (exists && !has_choice(word) && !was_launched(word))) {
      return read_path(word);
    }
    if (!has_choice(word) && was_launched(word)) {
      named_.insert(word);
      return {};
    }
    Material material{records_of(look_up(own().entries, word), "")};
    named_.insert(material.records.front().report.kernel);
    return material;
  }

  /// Those of the user's cache, with the kernels that the words so far have named.
  std::vector<ProgramStats> named_programs() {
    Material material = named_.empty() ? Material() : own().launched;
    keep_kernels(material, [&](const std::string& kernel) { return named_.contains(kernel); });
    return std::move(material.programs);
  }

 private:
  struct OwnCache {
    std::vector<CacheEntry> entries;
    Material launched;
  };

  bool has_choice(const std::string& name) {
    return std::ranges::any_of(
        own().entries, [&](const CacheEntry& entry) { return entry.report.kernel == name; });
  }

  bool was_launched(const std::string& name) {
    return has_kernel(own().launched, [&](const std::string& kernel) { return kernel == name; });
  }

  const OwnCache& own() {
    if (!own_) {
      const Service service = open_service();
      own_ = OwnCache{service.cache_entries(), {.programs = service.stats()}};
    }
    return *own_;
  }

  std::optional<OwnCache> own_;
  std::set<std::string> named_;
};

/// Passes over those that it has, as it does when one cache is given in two ways.
void add_programs(Material& material, std::vector<ProgramStats> programs) {
  for (ProgramStats& program : programs) {
    if (std::ranges::none_of(material.programs, [&](const ProgramStats& other) {
          return other.path == program.path && other.last_run == program.last_run &&
                 other.totals.gpu_seconds == program.totals.gpu_seconds;
        })) {
      material.programs.push_back(std::move(program));
    }
  }
}

}  // namespace

Material gather(const std::vector<std::string>& words) {
  if (words.empty()) {
    return read_cache(open_service(), "");
  }
  Reader reader;
  Material material;
  std::set<std::string> words_seen;
  std::set<std::string> choices_seen;
  for (const std::string& word : words) {
    if (!words_seen.insert(word).second) {
      continue;
    }
    Material found = reader.read(word);
    for (Record& record : found.records) {
      // Two machines with one model of GPU give their choices the same id.
      const std::string choice =
          cat(record.id, ' ', record.created, ' ', record.report.winner.flags, ' ',
              fixed(record.report.winner.time_us.value_or(0), 6));
      if (record.id.empty() || choices_seen.insert(choice).second) {
        material.records.push_back(std::move(record));
      }
    }
    add_programs(material, std::move(found.programs));
  }
  add_programs(material, reader.named_programs());
  return material;
}

}  // namespace hone::cli::reporting
