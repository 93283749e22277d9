#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/log.hpp"

namespace hone {

/// The latest format that this hone reads. A file is written in the first that can hold it.
inline constexpr int latest_format = 2;

/// A line such as "hone cache 1" for that kind and format, the hash of the payload on a line, and
/// the payload.
[[nodiscard]] std::string seal(std::string_view kind, std::string_view payload, int format = 1);
/// Nothing unless it is whole.
[[nodiscard]] std::optional<std::string> unseal(std::string_view kind, std::string sealed);
/// The number that ends its first line, if that line is of the kind.
[[nodiscard]] std::optional<double> format_of(std::string_view kind, std::string_view data);

[[nodiscard]] bool is_key(std::string_view name);

/// Checksummed files under keys, in a writable directory and any read-only ones behind it. Nothing
/// here throws: a file that cannot be read is a miss, and like one that cannot be written, a
/// warning.
class Store {
 public:
  struct File {
    std::filesystem::path path;
    bool read_only = false;
  };

  /// Past `max_bytes`, files are evicted from the `shelves` in their order.
  Store(const std::vector<std::string>& directories, const Log& log,
        std::vector<std::string_view> shelves, std::uint64_t max_bytes);

  [[nodiscard]] std::optional<std::string> read(std::string_view shelf,
                                                const std::string& key) const;
  [[nodiscard]] std::optional<std::string> read(const File& file) const;
  void write(std::string_view shelf, const std::string& key, std::string_view payload,
             bool makes_room = true, int format = 1) const;
  [[nodiscard]] bool has_written(std::string_view shelf, const std::string& key) const;

  /// The files that hone named, half-written ones too, the writable directory's first.
  [[nodiscard]] std::vector<File> files(std::string_view shelf) const;

  struct Removed {
    std::vector<std::filesystem::path> paths;
    std::uint64_t bytes = 0;
    std::string failure;  ///< the first reason why something stayed; empty if nothing did
  };

  /// From the writable directory: the file of that key, or with none, all that hone named.
  [[nodiscard]] Removed remove(std::string_view shelf, const std::optional<std::string>& key) const;

  /// Why a directory, or a file in one, cannot or may not be read; empty if all can.
  [[nodiscard]] std::string read_failure() const;
  /// Why the writable directory is not; empty if it is.
  [[nodiscard]] std::string write_failure() const;

 private:
  /// Why a shelf is not to be used; empty if it may be.
  [[nodiscard]] std::string distrust(const std::filesystem::path& root,
                                     std::string_view shelf) const;
  [[nodiscard]] bool trusts(const std::filesystem::path& root, std::string_view shelf) const;
  /// Adds a shelf's files to `found`. Returns why that may not be all of them; empty if it is.
  [[nodiscard]] std::string list(const std::filesystem::path& root, std::string_view shelf,
                                 std::vector<File>& found) const;
  void warn_once(const std::string& message) const;
  void make_room(std::uint64_t written) const;

  std::vector<std::filesystem::path> roots_;
  const Log& log_;
  std::vector<std::string_view> shelves_;
  std::uint64_t max_bytes_;
  mutable std::atomic<bool> has_warned_ = false;
  mutable std::mutex mutex_;
  mutable std::set<std::string> warnings_;
  /// What may still be written before the files are counted again.
  mutable std::uint64_t room_ = 0;
};

}  // namespace hone
