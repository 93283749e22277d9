#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cache/store.hpp"
#include "hone/service.hpp"
#include "model/choice.hpp"
#include "model/signature.hpp"

namespace hone {

[[nodiscard]] CacheEntry entry_of(std::string id, const Store::File& file, std::uint64_t bytes,
                                  const Choice& choice);
void sort_newest_first(std::vector<CacheEntry>& entries);

/// Choices, untuned baselines, builds and signatures on disk. Thread-safe, and never throws.
class Cache {
 public:
  Cache(const std::vector<std::string>& directories, const Log& log,
        std::uint64_t max_bytes = Settings().cache_size);

  template <class Record>
  [[nodiscard]] std::optional<Record> find(const std::string& key) const;
  template <class Record>
  void keep(const std::string& key, const Record& record) const;

  /// Each key once, from the first directory that has it whole.
  template <class Record>
  void each(const std::function<void(const Store::File&, const Record&)>& visit) const;

  /// Whether the writable directory has it.
  template <class Record>
  [[nodiscard]] bool has_kept(const std::string& key) const;

  [[nodiscard]] std::vector<CacheEntry> entries() const;
  [[nodiscard]] bool remove_choice(const std::string& key) const;
  [[nodiscard]] Cleared clear() const;
  [[nodiscard]] std::string write_failure() const { return store_.write_failure(); }

 private:
  template <class Record>
  [[nodiscard]] std::optional<Record> parse(const std::optional<std::string>& payload) const;

  Store store_;
  const Log& log_;
};

}  // namespace hone
