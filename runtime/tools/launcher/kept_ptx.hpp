#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/nvcc_unit.hpp"

namespace hone::launcher {

/// The PTX that nvcc is about to leave in a directory, which may hold that of earlier builds too.
class KeptPtx {
 public:
  explicit KeptPtx(std::filesystem::path directory);

  /// What has been written for the source since, sorted by architecture. Throws Error if nothing.
  [[nodiscard]] std::vector<UnitPtx> read(const std::filesystem::path& source) const;

 private:
  using Times = std::map<std::filesystem::path, std::filesystem::file_time_type>;

  [[nodiscard]] Times list() const;

  std::filesystem::path directory_;
  Times before_;
};

}  // namespace hone::launcher
