#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/log.hpp"

namespace hone {

/// Checksummed files under keys, in a writable directory and any read-only ones behind it. Nothing
/// here throws: a file that cannot be read is a miss, and one that cannot be written is a warning.
class Store {
 public:
  struct File {
    std::filesystem::path path;
    bool read_only = false;
  };

  Store(const std::vector<std::string>& directories, const Log& log);

  [[nodiscard]] std::optional<std::string> read(std::string_view shelf,
                                                const std::string& key) const;
  [[nodiscard]] std::optional<std::string> read(const std::filesystem::path& path) const;
  void write(std::string_view shelf, const std::string& key, std::string_view payload) const;

  /// The files that hone named, half-written ones too, the writable directory's first.
  [[nodiscard]] std::vector<File> files(std::string_view shelf) const;

  /// Why the writable directory is not; empty if it is.
  [[nodiscard]] std::string write_failure() const;

 private:
  std::vector<std::filesystem::path> roots_;
  const Log& log_;
  mutable std::atomic<bool> has_warned_ = false;
};

}  // namespace hone
