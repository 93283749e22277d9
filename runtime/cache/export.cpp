#include "cache/export.hpp"

#include <algorithm>
#include <set>

#include "cache/keys.hpp"
#include "model/codec_fields.hpp"
#include "support/io/files.hpp"
#include "support/io/output_file.hpp"

namespace hone {
namespace {

constexpr std::string_view export_kind = "hone export ";

/// Encoded by itself, as it lies in a cache.
struct Record {
  std::string key;
  std::string payload;
};

struct Export {
  std::vector<Record> choices;
  std::vector<Record> signatures;
  std::vector<Record> untuned;
};

}  // namespace

HONE_FIELDS(Record, key, payload);
HONE_FIELDS(Export, choices, signatures, untuned);

namespace {

// A damaged one counts, since to export again is the cure.
bool is_export(std::string_view start) { return format_of(export_kind, start).has_value(); }

Export open_export(const std::string& path) {
  const auto data = read_file(path);
  if (!data) {
    throw Error(cat("cannot read ", path, ": ", system_error_text()));
  }
  if (format_of(export_kind, *data) > latest_format) {
    throw Error(cat(path, " was exported by a newer hone"));
  }
  const auto payload = unseal(export_kind, *data);
  if (!payload) {
    throw Error(cat(path, is_export(*data) ? " is damaged; copy it again, as a binary file"
                                           : " is not a file of 'hone cache export'"));
  }
  Export whole = decode<Export>(*payload);
  for (const auto* records : {&whole.choices, &whole.signatures, &whole.untuned}) {
    if (!std::ranges::all_of(*records, is_key, &Record::key)) {
      throw Error(cat(path, " is damaged: one of its ids is none"));
    }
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
  const OutputFile output(path, {"a file of 'hone cache export'", is_export});
  // Or a part of the choices would take the place of all of them.
  if (const std::string failure = cache.read_failure(); !failure.empty()) {
    throw Error(cat("cannot export to ", path, ": ", failure));
  }
  Export whole;
  std::set<std::string> missing(ids.begin(), ids.end());
  std::set<std::string> sources;
  int format = 1;
  cache.each<Choice>([&](const Store::File& file, const Choice& choice) {
    if (missing.erase(file.path.filename()) != 0 || ids.empty()) {
      whole.choices.push_back({file.path.filename(), encode(choice)});
      format = std::max(format, format_for(choice));
      sources.insert(source_of(choice.key_parts));
    }
  });
  cache.each<Untuned>([&](const Store::File& file, const Untuned& untuned) {
    const std::string source = source_of(untuned.choice.key_parts);
    const std::string key = file.path.filename();
    if (untuned.is_inherent && (ids.empty() || sources.contains(source)) &&
        !cache.find<Choice>(key)) {
      whole.untuned.push_back({key, encode(untuned)});
      format = std::max(format, format_for(untuned.choice));
      sources.insert(source);
    }
  });
  if (!missing.empty() || (whole.choices.empty() && whole.untuned.empty())) {
    throw Error(missing.empty() ? "the cache has no choices to export"
                                : "the cache has no choice with the id " + *missing.begin());
  }
  cache.each<Signature>([&](const Store::File& file, const Signature& signature) {
    // Either may name no source.
    if (sources.contains(signature.source) || signature.source.empty() || sources.contains("")) {
      whole.signatures.push_back({file.path.filename(), encode(signature)});
    }
  });
  for (auto* records : {&whole.choices, &whole.signatures, &whole.untuned}) {
    std::ranges::sort(*records, {}, &Record::key);
  }
  output.write(seal(export_kind, encode(whole), format));
  return whole.choices.size();
}

std::size_t read_export(const Cache& cache, const std::string& path) {
  const Export whole = open_export(path);
  const auto signatures = decoded<Signature>(whole.signatures);
  const auto choices = decoded<Choice>(whole.choices);
  const auto untuned = decoded<Untuned>(whole.untuned);
  if (const std::string failure = cache.write_failure(); !failure.empty()) {
    throw Error(cat("cannot import ", path, ": ", failure));
  }
  keep_all(cache, signatures);
  keep_all(cache, untuned);
  keep_all(cache, choices);
  if (!has_all(cache, signatures) || !has_all(cache, untuned) || !has_all(cache, choices)) {
    throw Error(cat("the cache has kept only a part of ", path,
                    "; make room on its disk, or raise HONE_CACHE_SIZE"));
  }
  return choices.size();
}

std::vector<CacheEntry> entries_in_export(const std::string& path) {
  std::vector<CacheEntry> entries;
  const auto add = [&](const Record& record, const Choice& choice) {
    entries.push_back(entry_of(record.key, {path, true}, record.payload.size(), choice));
  };
  const Export whole = open_export(path);
  for (const Record& record : whole.choices) {
    add(record, decode<Choice>(record.payload));
  }
  for (const Record& record : whole.untuned) {
    add(record, decode<Untuned>(record.payload).choice);
  }
  sort_newest_first(entries);
  return entries;
}

}  // namespace hone
