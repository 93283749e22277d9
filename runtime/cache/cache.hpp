#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/store.hpp"
#include "hone/service.hpp"
#include "model/choice.hpp"
#include "model/signature.hpp"

namespace hone {

[[nodiscard]] CacheEntry entry_of(std::string id, const Store::File& file, std::uint64_t bytes,
                                  const Choice& choice);
void sort_newest_first(std::vector<CacheEntry>& entries);

/// Choices, builds and the other records on disk. Thread-safe. Only removal throws.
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
  [[nodiscard]] std::vector<CacheEntry> untuned_entries() const;

  /// These remove all that they can, and then throw Error if something stayed. The first also takes
  /// the untuned baseline of that key.
  [[nodiscard]] bool remove_choice(const std::string& key) const;
  [[nodiscard]] Cleared clear() const;

  [[nodiscard]] std::string read_failure() const { return store_.read_failure(); }
  [[nodiscard]] std::string write_failure() const { return store_.write_failure(); }

 private:
  template <class Record>
  [[nodiscard]] std::optional<Record> parse(const std::optional<std::string>& payload) const;

  [[nodiscard]] Cleared remove(std::initializer_list<std::string_view> shelves,
                               const std::optional<std::string>& key) const;

  Store store_;
  const Log& log_;
};

}  // namespace hone
