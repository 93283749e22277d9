#include "cache/export.hpp"

#include <fstream>
#include <set>

#include "cache/keys.hpp"
#include "model/codec_fields.hpp"
#include "support/files.hpp"

namespace hone {
namespace {

constexpr std::string_view magic = "hone export 1\n";

/// Encoded by itself, as it lies in a cache.
struct Record {
  std::string key;
  std::string payload;
};

struct Export {
  std::vector<Record> choices;
  std::vector<Record> signatures;
};

}  // namespace

HONE_FIELDS(Record, key, payload);
HONE_FIELDS(Export, choices, signatures);

namespace {

Export open_export(const std::string& path) {
  const auto data = read_file(path);
  if (!data) {
    throw Error(cat("cannot read ", path, ": ", system_error_text()));
  }
  if (is_of_a_later_format(magic, *data)) {
    throw Error(cat(path, " was exported by a newer hone"));
  }
  const auto payload = unseal(magic, *data);
  if (!payload) {
    throw Error(cat(path, data->starts_with(trim(magic))
                              ? " is damaged; copy it again, as a binary file"
                              : " is not a file of 'hone cache export'"));
  }
  Export whole = decode<Export>(*payload);
  if (!std::ranges::all_of(whole.choices, is_key, &Record::key) ||
      !std::ranges::all_of(whole.signatures, is_key, &Record::key)) {
    throw Error(cat(path, " is damaged: one of its ids is none"));
  }
  return whole;
}

template <class Value>
std::vector<std::pair<std::string, Value>> decoded(const std::vector<Record>& records) {
  std::vector<std::pair<std::string, Value>> values;
  values.reserve(records.size());
  for (const Record& record : records) {
    values.emplace_back(record.key, decode<Value>(record.payload));
  }
  return values;
}

template <class Value>
void keep_all(const Cache& cache, const std::vector<std::pair<std::string, Value>>& values) {
  for (const auto& [key, value] : values) {
    cache.keep(key, value);
  }
}

template <class Value>
bool has_all(const Cache& cache, const std::vector<std::pair<std::string, Value>>& values) {
  return std::ranges::all_of(values,
                             [&](const auto& entry) { return cache.has_kept<Value>(entry.first); });
}

}  // namespace

std::size_t write_export(const Cache& cache, const std::string& path,
                         const std::vector<std::string>& ids) {
  Export whole;
  std::set<std::string> missing(ids.begin(), ids.end());
  std::set<std::string> sources;
  cache.each_choice([&](const Store::File& file, const Choice& choice) {
    if (missing.erase(file.path.filename()) != 0 || ids.empty()) {
      whole.choices.push_back({file.path.filename(), encode(choice)});
      sources.insert(source_of(choice.key_parts));
    }
  });
  if (!missing.empty() || whole.choices.empty()) {
    throw Error(missing.empty() ? "the cache has no choices to export"
                                : "the cache has no choice with the id " + *missing.begin());
  }
  // A choice names another hash where nvcc compiled it, and an older record may name none.
  cache.each_signature([&](const Store::File& file, const Signature& signature) {
    if (sources.contains(signature.source) || signature.fallback || signature.source.empty() ||
        sources.contains("")) {
      whole.signatures.push_back({file.path.filename(), encode(signature)});
    }
  });
  std::ranges::sort(whole.choices, {}, &Record::key);
  std::ranges::sort(whole.signatures, {}, &Record::key);
  std::ofstream file(path, std::ios::binary);
  file << seal(magic, encode(whole));
  file.close();
  if (!file) {
    throw Error(cat("cannot write ", path, ": ", system_error_text()));
  }
  return whole.choices.size();
}

std::size_t read_export(const Cache& cache, const std::string& path) {
  const Export whole = open_export(path);
  const auto signatures = decoded<Signature>(whole.signatures);
  const auto choices = decoded<Choice>(whole.choices);
  if (const std::string failure = cache.write_failure(); !failure.empty()) {
    throw Error(cat("cannot import ", path, ": ", failure));
  }
  keep_all(cache, signatures);
  keep_all(cache, choices);
  if (!has_all(cache, signatures) || !has_all(cache, choices)) {
    throw Error(cat("the cache has kept only a part of ", path,
                    "; make room on its disk, or raise HONE_CACHE_SIZE"));
  }
  return choices.size();
}

std::vector<CacheEntry> export_entries(const std::string& path) {
  std::vector<CacheEntry> entries;
  for (const Record& record : open_export(path).choices) {
    entries.push_back(
        entry_of(record.key, {path, true}, record.payload.size(), decode<Choice>(record.payload)));
  }
  sort_newest_first(entries);
  return entries;
}

}  // namespace hone
